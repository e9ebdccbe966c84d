// Contractions of fixed size along two or three axes at once, whose intermediate results stay in registers or L1.
#pragma once

#include "backends/cpu/kernels/even_odd.h"

// The most points along an axis in a two-axis and in a three-axis kernel.
enum { MAX_PLANE = 10, MAX_CUBE = 4 };

INLINE LineOutput WholeOutput(CeedScalar *y, CeedSize stride, bool add) {
  return (LineOutput){y, stride, WholeWindow(0), add, NULL};
}

// A set of lines of vectors, with the strides between two lines and along one.
typedef struct {
  CeedScalar *start;
  CeedSize    between, along;
} Lines;

// A plane of vectors, which are `width` apart: in a batch of that width, or in a local array.
typedef struct {
  CeedScalar *start;
  int         width;
} Plane;

// The lines along each axis of an N by N plane.
INLINE Lines AlongX(Plane plane, int N) { return (Lines){plane.start, N * plane.width, plane.width}; }
INLINE Lines AlongY(Plane plane, int N) { return (Lines){plane.start, plane.width, N * plane.width}; }
INLINE Plane PlaneAt(Plane plane, CeedSize offset) { return (Plane){plane.start + offset, plane.width}; }

// The micro-op cache is small, so loops unroll only up to this much work: lines times matrix entries for the lines of a
// plane, and matrix entries for the planes of a cube.
enum { MAX_UNROLLED_LINES_WORK = 64, MAX_UNROLLED_CUBE_ENTRIES = 6 };

// Runs a statement for each k < count.
#define FOR_EACH_K(count, is_unrolled, ...)                      \
  do {                                                           \
    if (is_unrolled) {                                           \
      UNROLLED for (int k = 0; k < (count); k++) __VA_ARGS__;    \
    } else {                                                     \
      ROLLED for (CeedSize k = 0; k < (count); k++) __VA_ARGS__; \
    }                                                            \
  } while (0)

INLINE void ContractEach(EvenOdd m, int count, Lines x, Lines y, bool add, PrefetchCursor *cursor) {
  const int size = count * m.num_in * m.num_out;

  FOR_EACH_K(
      count, size <= MAX_UNROLLED_LINES_WORK,
      ContractLine(m, k, x.start + k * x.between, x.along, WholeOutput(y.start + k * y.between, y.along, add), cursor));
}

// Contracts one plane that has an element in each lane. The y part of a gradient is `second` values after the x part.
INLINE void ContractPlane(EvenOdd m, MultiAxisKind kind, Plane x, Plane y, CeedSize second, PrefetchCursor *cursor) {
  const int   N = m.num_in, M = m.num_out;
  Lanes       vectors[MAX_PLANE * MAX_PLANE];
  const Plane between = {(CeedScalar *)vectors, LANES};

  if (kind == MULTI_AXIS_INTERPOLATION) {
    ContractEach(m, N, AlongX(x, N), AlongX(between, M), false, cursor);
    ContractEach(m, M, AlongY(between, M), AlongY(y, M), false, cursor);
  } else if (kind == MULTI_AXIS_GRADIENT) {
    ContractEach(m, N, AlongX(x, N), AlongX(y, N), false, cursor);
    ContractEach(m, N, AlongY(x, N), AlongY(PlaneAt(y, second), N), false, cursor);
  } else {
    const bool  is_held = N * N <= NUM_REGISTERS / 2;
    const Plane sums    = is_held ? between : y;

    ContractEach(m, N, AlongX(x, N), AlongX(sums, N), false, cursor);
    ContractEach(m, N, AlongY(PlaneAt(x, second), N), AlongY(sums, N), true, cursor);
    UNROLLED for (int k = 0; k < is_held * N * N; k++) Store(y.start + k * y.width, vectors[k]);
  }
}

INLINE int ParityOf(MultiAxisKind kind) { return kind == MULTI_AXIS_INTERPOLATION ? 1 : -1; }

// Contracts the planes of a batch that is one vector wide.
INLINE void ContractLanePlanes(const Step *step, Batch *batch, MultiAxisKind kind, int N, int M) {
  MatrixEntry    held[NUM_REGISTERS];
  CeedScalar    *x = StepInput(step, batch), *y = StepOutput(step, batch);
  const EvenOdd  m      = EvenOddOf(step, N, M, ParityOf(kind), N + 3, held);
  const CeedSize second = step->direction_stride, in_stride = step->in_stride, out_stride = step->out_stride;
  PrefetchCursor cursor = batch->cursor;

  ROLLED for (CeedSize k = step->outer; k > 0; k--, x += in_stride, y += out_stride) {
    ContractPlane(m, kind, (Plane){x, LANES}, (Plane){y, LANES}, second, &cursor);
  }
}

// Contracts one vector of whole elements in a batch of `width`. `from` and `to` are their lines along z.
INLINE void ContractCube(EvenOdd m, MultiAxisKind kind, int width, Lines from, Lines to, CeedSize second,
                         PrefetchCursor *cursor) {
  const int   N = m.num_in, M = m.num_out;
  Lanes       vectors[MAX_CUBE * MAX_CUBE * MAX_CUBE];
  const Lines between = {(CeedScalar *)vectors, LANES, M * M * LANES};
  const Lines planes  = kind == MULTI_AXIS_INTERPOLATION ? between : to;

  FOR_EACH_K(N, N * M <= MAX_UNROLLED_CUBE_ENTRIES,
             ContractPlane(m, kind, (Plane){from.start + k * from.along, width},
                           (Plane){planes.start + k * planes.along, (int)planes.between}, second, cursor));
  if (kind == MULTI_AXIS_INTERPOLATION) from = between;
  else if (kind == MULTI_AXIS_GRADIENT) to.start += 2 * second;
  else from.start += 2 * second;
  ContractEach(m, M * M, from, to, kind == MULTI_AXIS_GRADIENT_TRANSPOSE, cursor);
}

// Contracts all three axes in one step, for elements so small that starting a step costs as much as its work.
INLINE void ContractCubes(const Step *step, Batch *batch, MultiAxisKind kind, int N, int M, int num_vectors) {
  MatrixEntry    held[NUM_REGISTERS];
  CeedScalar    *x = StepInput(step, batch), *y = StepOutput(step, batch);
  const EvenOdd  m      = EvenOddOf(step, N, M, ParityOf(kind), N + 3, held);
  const CeedSize second = step->direction_stride, in_stride = step->in_stride, out_stride = step->out_stride;
  const int      width  = num_vectors * LANES;
  PrefetchCursor cursor = batch->cursor;

  ROLLED for (CeedSize c = step->outer; c > 0; c--, x += N * in_stride, y += M * out_stride) {
    ROLLED for (CeedSize e = 0; e < width; e += LANES) {
      ContractCube(m, kind, width, (Lines){x + e, width, in_stride}, (Lines){y + e, width, out_stride}, second,
                   &cursor);
    }
  }
}

#define ContractLaneCubes(...) ContractCubes(__VA_ARGS__, 1)
#define ContractDoubleCubes(...) ContractCubes(__VA_ARGS__, 2)
#define ContractQuadCubes(...) ContractCubes(__VA_ARGS__, 4)

// rows[r] = sum over i of x[r][i] columns[i]: a window of a plane's contraction along x, from broadcast data.
INLINE void ContractRows(int N, const CeedScalar *x, const CeedScalar *columns, CeedSize column_length, Lanes *rows,
                         PrefetchCursor *cursor) {
  UNROLLED for (int i = 0; i < N; i++) {
    const Lanes column = Load(columns + i * column_length);

    PrefetchInIteration(cursor, i, 2);
    UNROLLED for (int r = 0; r < N; r++) rows[r] = i ? rows[r] + x[r * N + i] * column : x[r * N + i] * column;
  }
}

// Contracts the planes of a single-element batch, with vectors that run along its rows.
INLINE void ContractRowPlanes(const Step *step, Batch *batch, MultiAxisKind kind, int N, int M) {
  MatrixEntry       held[NUM_REGISTERS];
  const EvenOdd     m       = EvenOddOf(step, N, M, ParityOf(kind), 2 * N + 2, held);
  const CeedScalar *columns = ((const KernelMatrix *)step->data)->columns;
  const CeedSize    second = step->direction_stride, column_length = RoundUp(M, LANES);
  PrefetchCursor    cursor = batch->cursor;

  ROLLED for (CeedSize j = 0; j < M; j += LANES) {
    const Window      window = j + LANES < M ? WholeWindow(j) : LastWindow(M);
    const CeedScalar *x      = StepInput(step, batch);
    CeedScalar       *y      = StepOutput(step, batch) + window.start;

    ROLLED for (CeedSize k = 0, count = step->outer; k < count; k++, x += N * N, y += M * M) {
      Lanes      rows[MAX_PLANE];
      LineOutput out = {y, M, window, false, NULL};

      ContractRows(N, x, columns + window.start, column_length, rows, &cursor);
      if (kind == MULTI_AXIS_INTERPOLATION) {
        ContractLine(m, k, (CeedScalar *)rows, LANES, out, &cursor);
      } else if (kind == MULTI_AXIS_GRADIENT) {
        UNROLLED for (int r = 0; r < N; r++) Put(out, r, rows[r]);
        out.y += second;
        ContractLine(m, k, x + window.start, N, out, &cursor);
      } else {
        out.addend = rows;
        ContractLine(m, k, x + second + window.start, N, out, &cursor);
      }
    }
  }
}
