// Builds a program: the steps that a batch goes through. Steps name buffers, which get their addresses at the end.
// Buffers that are never live at the same time share memory, which keeps a batch in L1.
//
// A program remembers its first error and then ignores further calls, so builders check only what they allocate.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "backends/cpu/tuning.h"
#include "core/math/line_matrix.h"
#include "core/memory.h"

// A range of scratch memory, which is live from `first_step` to `last_step`.
typedef struct {
  CeedSize size, offset;
  int      first_step, last_step;
} Buffer;

typedef struct {
  uintptr_t start, end;
} Span;

// Memory to prefetch, of which each batch needs the next contiguous range. `find` gives that range.
typedef struct Stream {
  Span (*find)(const struct Stream *stream, const Operands *operands, CeedInt batch);
  const void    *data;
  CeedSize       bytes;  // The size of a typical batch's range.
  struct Stream *next;
} Stream;

// A buffer that keeps its contents from batch to batch. It starts as zeros, and `fill` sets it up once.
typedef struct Constant {
  void (*fill)(const struct Constant *constant, CeedScalar *values);
  const void      *data;
  CeedSize         count;
  CeedInt          width;
  Place            place;
  struct Constant *next;
} Constant;

// The values that one step would add to a vector, kept for later (steps/bins.h).
typedef struct Bins {
  int          vector, per_thread;
  CeedSize    *starts;   // The first slot of each bin.
  uint32_t    *slots;    // [batch][value]
  uint32_t    *indices;  // The entry to which each slot belongs.
  CeedScalar  *values;   // Zeros, between runs.
  struct Bins *next;
} Bins;

typedef struct Allocation Allocation;

typedef struct Program {
  const Problem   *problem;
  const Kernels   *kernels;
  const CpuTuning *tuning;
  CeedInt          width, num_batches;
  ElementOrder     order;  // All zero for the caller's order.
  // The QFunction takes a batch's points in one call, or in one for each plane of a 3D element. In the second case, its
  // arrays are [plane][entry][point][element], and only a plane of point data is in scratch memory at a time.
  CeedInt  num_planes;
  CeedSize row_length;       // The number of points in a QFunction call; at points, the largest number.
  CeedSize point_multiple;   // At points, each call's number of points is rounded up to a multiple of this.
  int      num_bin_threads;  // The threads that empty the bins; zero if batches add straight to the outputs.

  Step         *steps, *prefetch_steps;
  Bins         *bins;
  Buffer       *buffers;
  Stream       *streams;
  Constant     *constants;
  KernelMatrix *matrices;
  Allocation   *allocations;
  Place       **places;  // The places given to ProgramUse, which ProgramFinish must resolve too.
  int           num_steps, num_prefetch_steps, num_buffers, num_streams, num_places;
  int           num_even_odd, num_products;  // Counts of even-odd and of dense contractions, for the plan view.
  CeedSize      scratch_size;
  CeedSize      prefetch_stride;  // The stride at which a PrefetchCursor keeps up with the streams.
  bool          uses_spares;
  // The input that may come interleaved, or NULL; and, once this program is finished, the one for such batches.
  const Field          *interleavable;
  const struct Program *interleaved;
  int                   err;
} Program;

// Zeroed memory that lives as long as the program. NULL after an error.
void *ProgramAllocate(Program *program, CeedSize count, size_t item_size);
#define PROGRAM_NEW(program, count, type) ((type *)ProgramAllocate((program), (count), sizeof(type)))

// A copy of `value` that lives as long as the program. NULL after an error.
void *ProgramKeep(Program *program, const void *value, size_t size);

// Records the result of a call that may have raised an error. Returns true if the program has no error so far.
bool ProgramCheck(Program *program, int err);

Place ProgramAddBuffer(Program *program, CeedSize size);
Place ProgramAddConstant(Program *program, CeedSize size, Constant constant);
void  ProgramAddStream(Program *program, Stream stream);
void  ProgramAddStep(Program *program, Step step);

// Sets the condition of the steps from `first` on.
void ProgramRestrictSteps(Program *program, int first, Condition condition);

// Adds a step that uses no buffer, and so may run at any time. Such steps are spread evenly among the others.
void ProgramAddPrefetchStep(Program *program, Step prefetch_step);

// Records that the latest step also uses `*place`, besides its `in` and `out`. ProgramFinish updates `*place`, which
// must therefore live as long as the program.
void ProgramUse(Program *program, Place *place);

// Places the buffers and the prefetch steps, and sets the prefetch stride. Returns the first error.
int ProgramFinish(Program *program);

void ProgramClear(Program *program);
