// Building the steps that a batch goes through. Steps name buffers, which get their addresses at the end: those that
// are never needed at the same time share memory, which keeps a batch in the first-level cache.
//
// A program remembers its first error and then ignores further calls, so builders check only what they allocate.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "backends/cpu/tuning.h"
#include "core/math/line_matrix.h"
#include "core/memory.h"

typedef struct {
  CeedSize size, offset;
  int      first_step, last_step;
} Buffer;

typedef struct {
  uintptr_t start, end;
} Span;

// A part of an array of which each batch needs the next range.
typedef struct Stream {
  Span (*find)(const struct Stream *stream, const Operands *operands, CeedInt batch);
  const void    *data;
  CeedSize       bytes;  // In a typical batch.
  struct Stream *next;
} Stream;

// Sets up a buffer that keeps its contents from batch to batch. The buffer starts as zeros.
typedef struct Constant {
  void (*fill)(const struct Constant *constant, CeedScalar *values);
  const void      *data;
  CeedSize         count;
  CeedInt          width;
  Place            place;
  struct Constant *next;
} Constant;

typedef struct Allocation Allocation;

typedef struct {
  const Problem   *problem;
  const Kernels   *kernels;
  const CpuTuning *tuning;
  CeedInt          width, num_batches;
  // The QFunction takes a batch's points in one call, or in one for each plane of a 3D element. In the second case, its
  // arrays are [plane][entry][point][element], and only a plane of point data is in scratch memory at a time.
  CeedInt  num_planes;
  CeedSize row_length;      // The number of points in a call; at points, the most.
  CeedSize point_multiple;  // At points, what each call's number is rounded up to.

  Step       *steps, *prefetch_steps;
  Buffer     *buffers;
  Stream     *streams;
  Constant   *constants;
  Matrix     *matrices;
  Allocation *allocations;
  Place     **places;  // Those outside steps.
  int         num_steps, num_prefetch_steps, num_buffers, num_streams, num_places;
  int         num_even_odd, num_products;  // Contractions of each kind.
  CeedSize    scratch_size;
  CeedSize    prefetch_stride;  // That of a PrefetchCursor which keeps up with the streams.
  int         err;
} Program;

// Zeroed memory that lives as long as the program. NULL after an error.
void *ProgramAllocate(Program *program, CeedSize count, size_t item_size);
#define PROGRAM_NEW(program, count, type) ((type *)ProgramAllocate((program), (count), sizeof(type)))

// A copy of `value` that lives as long as the program. NULL after an error.
void *ProgramKeep(Program *program, const void *value, size_t size);

// Remembers the result of a call that may have raised an error. True if all is still well.
bool ProgramCheck(Program *program, int err);

Place ProgramAddBuffer(Program *program, CeedSize size);
Place ProgramAddConstant(Program *program, CeedSize size, Constant constant);
void  ProgramAddStream(Program *program, Stream stream);
void  ProgramAddStep(Program *program, Step step);

// A step that uses no buffer, and may run at any time. Such steps end up spread evenly among the others.
void ProgramAddPrefetchStep(Program *program, Step prefetch_step);

// The last step also uses a place that is neither its `in` nor its `out`, and which lives as long as the program.
void ProgramUse(Program *program, Place *place);

// Places the buffers and the prefetch_steps, and sets the rate of prefetches. Returns the first error.
int ProgramFinish(Program *program);

void ProgramClear(Program *program);
