// What runs at each apply: a list of steps, which takes one batch of elements through the whole operator in cache.
//
// A batch is `width` elements, and its arrays are [component][node or point][element]. Small elements come several to a
// batch, one in each SIMD lane. A large element forms a single-element batch, whose lanes run along its rows and
// planes. At points, a batch is one element, and an element with many points takes several batches.
#pragma once

#include "core/problem.h"

enum { CACHE_LINE = 64, LINE_SCALARS = CACHE_LINE / sizeof(CeedScalar), PAGE_BYTES = 4096 };

// The kernels of one batch prefetch the memory of the next, so that arithmetic and loads overlap. They prefetch every
// few instructions, whatever the demand; the stride sets the rate.
//
// Intel's cores get more bandwidth from two pages at once than from one, and have few misses to spare in L1. So `next`
// runs through the odd pages, each prefetch also covers the same offset in the page before, and lines go to L2. AMD's
// cores do best with one sequence of lines, brought into L1.
typedef struct {
  uintptr_t next, stride;
  bool      uses_spares;  // Whether kernels also issue their spare prefetches.
} PrefetchCursor;

#ifdef PREFETCHES_IN_SEQUENCE
enum { PREFETCHES_PAIRS = false, PREFETCH_LOCALITY = 3 };
#else
enum { PREFETCHES_PAIRS = true, PREFETCH_LOCALITY = 2 };
#endif
#define PREFETCH_LINE(address) __builtin_prefetch((const void *)(address), 0, PREFETCH_LOCALITY)

// A cursor that stays within two pages after `array`. An unmapped address would cost a page-table walk.
static inline PrefetchCursor IdleCursor(const CeedScalar *array) {
  return (PrefetchCursor){((uintptr_t)array + PAGE_BYTES) | PAGE_BYTES, 0, false};
}

typedef struct Kernels Kernels;

// A `vector` is an index among the operator's inputs or outputs, or else one of these values.
enum { VECTOR_RESULT = -1, VECTOR_ASSEMBLED_QF = -2, VECTOR_COORDINATES = -3 };

static inline const CeedScalar *SourceOf(const Operands *operands, int vector) {
  if (vector == VECTOR_COORDINATES) return operands->coordinates;
  return vector == VECTOR_ASSEMBLED_QF ? operands->assembled_qf : operands->inputs[vector];
}

static inline CeedScalar *TargetOf(const Operands *operands, int vector) {
  return vector == VECTOR_RESULT ? operands->result.data : operands->outputs[vector].data;
}

// What the QFunction returned and, unless that is zero, for which element. That is negative if none fails alone.
typedef struct {
  int     result;
  CeedInt element;
} Failure;

// One thread's state while it runs a batch.
typedef struct {
  const Kernels     *kernels;
  CeedScalar        *scratch;
  const Operands    *operands;
  CeedInt            index, first, count;      // The batch's number, its first position, and how many are not padding.
  const CeedInt     *order;                    // The element at each position of the mesh; NULL for the caller's order.
  CeedInt            next_index;               // The batch that this thread takes next; `index` if that is unknown.
  CeedInt            row_length;               // The number of points that the QFunction gets.
  CeedInt            first_point, num_points;  // At points: the part of the element's points that the batch has.
  bool               is_shared;                // The caller's other threads add to the same outputs.
  Failure            failure;
  PrefetchCursor     cursor;
  CeedSize          *num_zeroed;  // For each output, the entries that need no more zeroing.
  const CeedScalar **in;          // The QFunction's arguments.
  CeedScalar       **out;
} Batch;

static inline CeedInt ElementAt(const CeedInt *order, CeedSize position) {
  return order ? order[position] : (CeedInt)position;
}
static inline CeedInt BatchElement(const Batch *batch, CeedInt lane) {
  return ElementAt(batch->order, batch->first + lane);
}

// A position in one of a program's buffers. Buffer 0 is none. In a finished program, `offset` counts from `scratch`.
typedef struct {
  int      buffer;
  CeedSize offset;
} Place;

static inline Place Shifted(Place place, CeedSize count) { return (Place){place.buffer, place.offset + count}; }

// A matrix that takes a line of `num_in` values to one of `num_out`, in the forms that the kernels read.
typedef struct KernelMatrix {
  CeedInt     num_out, num_in;
  int         parity;
  CeedSize    column_length;  // num_out, padded to whole vectors.
  CeedScalar *rows;           // [num_out][num_in]
  CeedScalar *columns;        // [num_in][column_length], if needed.
  CeedScalar *even_odd;       // [ceil(num_out / 2)][even entries, then odd entries][entry_lanes], if needed.

  struct KernelMatrix *next;
} KernelMatrix;

typedef struct Step Step;
typedef void (*StepFunction)(const Step *step, Batch *batch);

// Which batches a step is for, in a program with an input that may be interleaved (core/interleaving.h).
typedef enum { FOR_ANY_ORDER, FOR_PLAIN_ORDER, FOR_INTERLEAVED } Condition;

// A step sees its arrays as [outer][axis][inner], and a contraction is along the axis:
//   out[k][o][j] (+)= sum over i of matrix[o][i] in[k][i][j].
// Other steps have no axis, and a multi-axis contraction has `outer` whole planes or cubes.
struct Step {
  StepFunction run;
  Place        in, out;
  CeedSize     outer, inner;
  CeedSize     in_stride, out_stride;  // Along the axis; between planes in a multi-axis contraction.
  CeedSize     direction_stride;       // Between the directions of a multi-axis gradient.
  const void  *data;                   // The KernelMatrix of a contraction, or whatever else `run` needs.
  bool         add;                    // Whether the step adds to `out` or overwrites it.
  Condition    condition;
  bool         calls_qfunction;
  bool         runs_without_points;  // At points, an element that has none skips all other steps.
  CeedSize     num_prefetches;       // How many times `run` prefetches through the batch's cursor.
  CeedSize     num_spares;           // How many more times, if the cursor uses spares.
};

static inline CeedScalar *StepInput(const Step *step, const Batch *batch) { return batch->scratch + step->in.offset; }
static inline CeedScalar *StepOutput(const Step *step, const Batch *batch) { return batch->scratch + step->out.offset; }
