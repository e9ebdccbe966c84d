// The stock kernels, which take every size as an argument, and the scratch memory in which they work. A Ceed has one
// set of each, made at first use.
#pragma once

#include "backends/device/device.h"

// Each is one file, jit-source/stock-*.h, so that a program compiles only what it uses.
typedef enum { STOCK_VECTOR, STOCK_RESTRICTION, STOCK_BASIS, STOCK_ASSEMBLY } StockSource;

typedef enum {
  KERNEL_UPDATE,
  KERNEL_REDUCE,
  KERNEL_COPY_ROWS,
  KERNEL_GATHER,
  KERNEL_SCATTER,
  KERNEL_CONTRACT,
  KERNEL_WEIGH,
  KERNEL_TABULATE,
  KERNEL_EVALUATE_AT_POINTS,
  KERNEL_INTEGRATE_AT_POINTS,
  KERNEL_BLOCK_ENTRIES,
  KERNEL_MATRIX_ENTRIES,
  NUM_STOCK_KERNELS,
} StockKernel;

enum { STOCK_THREADS = 256 };  // In a block, as in jit-source/rows.h.

// Builds the kernels of `source`, unless that is done. Plans call it so that their runs need not.
int StockBuild(Ceed ceed, StockSource source);

// Runs at least `num_threads` threads.
int StockLaunch(Ceed ceed, StockKernel which, CeedSize num_threads, const Argument *arguments, int num_arguments);

#define STOCK_LAUNCH(ceed, which, num_threads, ...) \
  StockLaunch((ceed), (which), (num_threads), (const Argument[]){__VA_ARGS__}, COUNT_OF(((Argument[]){__VA_ARGS__})))

// A two-dimensional array in device memory, whose row r starts at offset + r * stride.
typedef struct {
  const CeedScalar *data;
  CeedSize          offset, stride;
} Rows;

#define ROWS_ARGUMENTS(rows) MemoryArgument((rows).data), SizeArgument((rows).offset), SizeArgument((rows).stride)

static inline Rows RowsFrom(Rows rows, CeedSize first_row) {
  return (Rows){rows.data, rows.offset + first_row * rows.stride, rows.stride};
}

// These two need STOCK_VECTOR. FillRows sets whole rows, up to their stride.
int CopyRows(Ceed ceed, CeedSize num_rows, CeedSize row_length, Rows from, Rows to);
int FillRows(Ceed ceed, CeedSize num_rows, CeedScalar value, Rows rows);

// Makes the workspace at least `length` long. It never shrinks, but it may move. All work shares it, because all runs
// in one queue; so it keeps nothing from one call to the next.
int WorkspaceReserve(Ceed ceed, CeedSize length);

CeedScalar *Workspace(Ceed ceed);  // Once reserved.

// How many of `count` items, each of which needs `length` scalars, make a chunk. It is a multiple of `multiple`.
CeedSize ChunkSize(Ceed ceed, CeedSize count, CeedSize length, CeedSize multiple);
