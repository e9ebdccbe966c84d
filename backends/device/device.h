// A GPU as planners see it: limits, memory, and kernels compiled from text. No vendor shows through.
// All work runs in one queue, in the order submitted.
#pragma once

#include "backends/device/tuning.h"
#include "core/backend.h"
#include "core/memory.h"

typedef struct {
  int    num_multiprocessors;
  int    warp_size;  // Threads that run in step.
  int    max_block_threads, max_multiprocessor_threads;
  int    multiprocessor_registers;  // 32-bit ones.
  int    max_thread_registers;
  size_t max_block_shared_bytes, multiprocessor_shared_bytes;
  bool   has_matrix_cores;  // JitTileProduct (jit-source/intrinsics.h) exists, and pays.
  bool   blocks_can_wait;   // A block may wait for another that has started, and acquire what that one releases.
} DeviceLimits;

const DeviceLimits *DeviceLimitsOf(Ceed ceed);
const Tuning       *DeviceTuningOf(Ceed ceed);

// Device memory is a handle, which allows no pointer arithmetic on the host: kernels take offsets as arguments.
// Allocating no bytes gives NULL, which DeviceFree ignores. A kernel may take NULL, but may not see it as such.
int  DeviceAllocate(Ceed ceed, size_t bytes, void **data);
void DeviceFree(Ceed ceed, void *data);
int  DeviceCopy(Ceed ceed, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes);
int  DeviceUpload(Ceed ceed, const void *host, size_t bytes, void **data);  // Allocates and copies.
int  DeviceZero(Ceed ceed, void *data, size_t bytes);
int  DeviceWait(Ceed ceed);  // Until all work that was submitted is complete.

// Fails if JitAtomicAdd would lose sums in this array, which may be a caller's.
int DeviceCheckAtomicSums(Ceed ceed, const void *data);

// Whether the caller is recording the queue into a graph, so that a launch may be replayed with the same arguments.
// Launches, zeroing and copies within the device are then recorded and not run. A copy from the host into memory that
// has just been allocated runs at once, and any other copy that involves the host is an error.
bool DeviceIsRecording(Ceed ceed);

// Belongs to the Ceed, which builds each distinct source once.
typedef struct Kernel Kernel;

typedef struct {
  int    num_registers;  // For each thread; zero if the compiler does not say.
  size_t spilled_bytes;  // Of private memory that did not fit in them.
  int    max_threads;    // The largest block that it can run with.
} KernelAttributes;

// Builds the kernel `name` of `source`. The source is in the dialect of jit-source/prelude.h, which comes before it
// unasked, and may include other embedded files as "jit-source/<name>.h". Failure to compile is an error that quotes
// the compiler. A valid QFunction may fail too, on OpenCL or by being declined (jit/adapt.h): then, given an
// `objection`, the compiler's log goes to it instead, and the call succeeds with a NULL kernel.
// `qf` is the QFunction in the source, if there is one. Its includes are found under the source roots of its own Ceed.
int KernelBuild(Ceed ceed, CeedQFunction qf, const Text *source, const char *name, Kernel **kernel, Text *objection);

// Wraps the kernel that the user set for this vendor; NULL if there is none.
int KernelFromUser(Ceed ceed, CeedQFunction qf, Kernel **kernel);

const KernelAttributes *KernelAttributesOf(const Kernel *kernel);

enum { MAX_KERNEL_ARGUMENTS = 120 };  // OpenCL promises 1024 bytes of them.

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

int KernelLaunch(Kernel *kernel, Grid grid, const Argument *arguments, int num_arguments);

// Appends a line with the kernel's name, block size, registers and shared memory, for a plan's view.
void KernelDescribe(const Kernel *kernel, Grid grid, Text *description);

// Appends the user's source and, after it, the one function through which kernels run it at a point:
//   JIT_INLINE void QFunction(JIT_GLOBAL void *context, const CeedScalar *r_in, CeedScalar *r_out)
// The two private arrays hold the values of all inputs and of all outputs, field after field. The source may change
// the meaning of common words, so include embedded files first, and use only JIT_ words and plain C after it.
int EmitQFunction(Text *source, CeedQFunction qf, size_t context_size);

// Appends a scalar as a literal that keeps every bit.
void AppendLiteral(Text *source, CeedScalar value);
