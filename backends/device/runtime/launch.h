// The terms in which planners and drivers speak of a launch: a device's limits, a kernel's needs, its arguments and
// grid.
#pragma once

#include "core/backend.h"
#include "core/memory.h"

typedef struct {
  int    num_multiprocessors;
  int    warp_size;  // Threads that run in step.
  int    max_block_threads, max_multiprocessor_threads;
  int    multiprocessor_registers;  // Registers are 32-bit words.
  int    max_thread_registers;
  size_t max_block_shared_bytes, multiprocessor_shared_bytes;
  bool   has_matrix_cores;  // JitTileProduct (jit-source/common/intrinsics.h) exists, and pays.
  bool   blocks_can_wait;   // A block may wait for another that has started, and acquire what that one releases.
  // Blocks start in order, and atomic sums see all that has reached L2. No vendor promises this, so it is set only for
  // architectures on which it has been tested.
  bool orders_blocks;
} DeviceLimits;

enum { MAX_KERNEL_ARGUMENTS = 120 };  // OpenCL promises 1024 bytes of arguments.

// What a kernel does with an array. Kernels that both read it, or both add to it atomically, may run at once.
typedef enum { USE_UPDATE, USE_READ, USE_SUM } ArrayUse;

typedef struct {
  int     num_registers;               // For each thread; zero if the compiler does not say.
  size_t  spilled_bytes;               // The private memory that did not fit in registers.
  int     max_threads;                 // The largest block that it can run with.
  uint8_t uses[MAX_KERNEL_ARGUMENTS];  // An ArrayUse for each parameter; USE_UPDATE if the compiler does not say.
} KernelAttributes;

typedef struct {
  enum { ARGUMENT_MEMORY, ARGUMENT_INT, ARGUMENT_SIZE, ARGUMENT_SCALAR, ARGUMENT_STRUCT } kind;
  union {
    const void *memory;
    int32_t     integer;  // int
    int64_t     size;     // JitSize
    CeedScalar  scalar;
    const void *structure;  // Passed by value. Only user kernels take one.
  };
} Argument;

static inline Argument MemoryArgument(const void *memory) { return (Argument){ARGUMENT_MEMORY, .memory = memory}; }
static inline Argument IntArgument(int32_t value) { return (Argument){ARGUMENT_INT, .integer = value}; }
static inline Argument SizeArgument(int64_t value) { return (Argument){ARGUMENT_SIZE, .size = value}; }
static inline Argument ScalarArgument(CeedScalar value) { return (Argument){ARGUMENT_SCALAR, .scalar = value}; }

// A one-dimensional launch. With no blocks, nothing runs.
typedef struct {
  CeedSize num_blocks;
  int      num_threads;
  size_t   shared_bytes;  // The size of the kernel's JIT_SHARED_MEMORY.
} Grid;
