// The generic kernels, which take every size as an argument, and the scratch memory in which they work. A Ceed has one
// set of each, made at first use.
#pragma once

#include "backends/device/runtime/kernel.h"
#include "backends/device/runtime/rows.h"

// Each source is one file in jit-source/generic/, so that a program compiles only what it uses.
typedef enum {
  GENERIC_VECTOR,
  GENERIC_RESTRICTION,
  GENERIC_BASIS,
  GENERIC_ASSEMBLY,
  GENERIC_SCREEN,
  GENERIC_PACKING
} GenericSource;

typedef enum {
  KERNEL_UPDATE,
  KERNEL_REDUCE,
  KERNEL_COPY_ROWS,
  KERNEL_GATHER,
  KERNEL_SCATTER,
  KERNEL_CONTRACT,
  KERNEL_TABULATE,
  KERNEL_EVALUATE_AT_POINTS,
  KERNEL_INTEGRATE_AT_POINTS,
  KERNEL_BLOCK_ENTRIES,
  KERNEL_MATRIX_ENTRIES,
  KERNEL_GATHER_ENDS,
  KERNEL_FIT_CONSTANTS,
  KERNEL_NARROW,
  NUM_GENERIC_KERNELS,
} GenericKernel;

enum { GENERIC_THREADS = 256 };  // The block size; it must match jit-source/generic/rows.h.

// Builds the kernels of `source`, unless that is done. Plans call it so that their runs need not.
int GenericBuild(Ceed ceed, GenericSource source);

// Runs at least `num_threads` threads.
int GenericLaunch(Ceed ceed, GenericKernel which, CeedSize num_threads, const Argument *arguments, int num_arguments);

#define GENERIC_LAUNCH(ceed, which, num_threads, ...) \
  GenericLaunch((ceed), (which), (num_threads), (const Argument[]){__VA_ARGS__}, COUNT_OF(((Argument[]){__VA_ARGS__})))

#define ROWS_ARGUMENTS(rows) MemoryArgument((rows).data), SizeArgument((rows).offset), SizeArgument((rows).stride)

// Makes the workspace at least `length` long. It never shrinks, but it may move. All work shares it, because all runs
// in one queue; so it keeps nothing from one call to the next.
int WorkspaceReserve(Ceed ceed, CeedSize length);

CeedScalar *Workspace(Ceed ceed);  // The workspace must have been reserved.

// How many of `count` items, each of which needs `length` scalars, make a chunk. The result is a multiple of
// `multiple`.
CeedSize ChunkSize(Ceed ceed, CeedSize count, CeedSize length, CeedSize multiple);
