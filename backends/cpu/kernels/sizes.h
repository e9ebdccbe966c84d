// Which sizes get a kernel of their own. Each costs build time, so the rest make do with slower, general ones.
#pragma once

#include "backends/cpu/kernels/planes.h"

// Lists of X(name, body, form, inputs, outputs, the body's arguments...).
#define LINES(X, name, N, M, parity, add) X(name##N, ContractLines, LINE_FORM(parity, add), N, M, N, M, parity, add)
#define PLANES(X, name, Across, kind, N, M) \
  X(Across##name##N, Contract##Across##Planes, FORM_##Across(kind), N, M, kind, N, M)
#define LINE_FORM(parity, add) (4 + 2 * (parity) + (add))
#define FORM_Lane(kind) (8 + (kind))
#define FORM_Row(kind) (16 + (kind))

// For N points: interpolation from N - 1 nodes and back, from N nodes, and differentiation.
#define FIXED_LINES(X, N, FEWER)     \
  LINES(X, Up, FEWER, N, 1, false)   \
  LINES(X, Down, N, FEWER, 1, false) \
  LINES(X, Level, N, N, 1, false) LINES(X, Derive, N, N, -1, false) LINES(X, AddDerive, N, N, -1, true)
#define FIXED_PLANES(X, Across, N, FEWER)                \
  PLANES(X, Up, Across, PLANE_INTERPOLATION, FEWER, N)   \
  PLANES(X, Down, Across, PLANE_INTERPOLATION, N, FEWER) \
  PLANES(X, Level, Across, PLANE_INTERPOLATION, N, N)    \
  PLANES(X, Gradient, Across, PLANE_GRADIENT, N, N) PLANES(X, Divergence, Across, PLANE_DIVERGENCE, N, N)
#define OPEN_LINES(X, N) LINES(X, Open, N, 0, 0, false) LINES(X, AddOpen, N, 0, 0, true)

// clang-format off
#define SMALL_SIZES(X) \
  LINES(X, Derive, 2, 2, -1, false) LINES(X, AddDerive, 2, 2, -1, true) LINES(X, Level, 2, 2, 1, false) \
  PLANES(X, Gradient, Lane, PLANE_GRADIENT, 2, 2) PLANES(X, Divergence, Lane, PLANE_DIVERGENCE, 2, 2) \
  FIXED_LINES(X, 3, 2) FIXED_PLANES(X, Lane, 3, 2) \
  FIXED_LINES(X, 4, 3) FIXED_PLANES(X, Lane, 4, 3)
#define LARGE_SIZES(X) \
  FIXED_LINES(X, 5, 4) FIXED_PLANES(X, Lane, 5, 4) FIXED_PLANES(X, Row, 5, 4) \
  FIXED_LINES(X, 6, 5) FIXED_PLANES(X, Lane, 6, 5) FIXED_PLANES(X, Row, 6, 5) \
  FIXED_LINES(X, 7, 6) FIXED_PLANES(X, Lane, 7, 6) FIXED_PLANES(X, Row, 7, 6) \
  FIXED_LINES(X, 8, 7) FIXED_PLANES(X, Lane, 8, 7) FIXED_PLANES(X, Row, 8, 7) \
  FIXED_LINES(X, 9, 8) FIXED_PLANES(X, Lane, 9, 8) FIXED_PLANES(X, Row, 9, 8) \
  FIXED_LINES(X, 10, 9) FIXED_PLANES(X, Lane, 10, 9) FIXED_PLANES(X, Row, 10, 9)
#define OPEN_SIZES(X) \
  OPEN_LINES(X, 2) OPEN_LINES(X, 3) OPEN_LINES(X, 4) OPEN_LINES(X, 5) OPEN_LINES(X, 6) OPEN_LINES(X, 7) \
  OPEN_LINES(X, 8) OPEN_LINES(X, 9) OPEN_LINES(X, 10) OPEN_LINES(X, 11) OPEN_LINES(X, 12) OPEN_LINES(X, 13) \
  OPEN_LINES(X, 14) OPEN_LINES(X, 15) OPEN_LINES(X, 16) OPEN_LINES(X, 17) OPEN_LINES(X, 18)
// clang-format on

// Few x86-64 processors in use lack AVX2.
#if defined(__x86_64__) && VECTOR_BYTES == 16
#define EACH_KERNEL(X) SMALL_SIZES(X) OPEN_SIZES(X)
#else
#define EACH_KERNEL(X) SMALL_SIZES(X) LARGE_SIZES(X) OPEN_SIZES(X)
#endif

#define DEFINE_KERNEL(name, body, form, N, M, ...) \
  static void name(const Step *step, Batch *batch) { body(step, batch, __VA_ARGS__); }
EACH_KERNEL(DEFINE_KERNEL)

#define LIST_KERNEL(name, body, form, N, M, ...) {name, form, N, M},
static const struct {
  StepFunction run;
  int          form, num_in, num_out;
} sized_kernels[] = {EACH_KERNEL(LIST_KERNEL)};

static StepFunction FindSized(int form, CeedInt num_in, CeedInt num_out) {
  for (int k = 0; k < COUNT_OF(sized_kernels); k++) {
    if (sized_kernels[k].form == form && sized_kernels[k].num_in == num_in && sized_kernels[k].num_out == num_out) {
      return sized_kernels[k].run;
    }
  }
  return NULL;
}

static StepFunction FindLines(const Matrix *matrix, CeedSize inner, bool add) {
  if (!matrix->parity || !WindowsFit(inner)) return NULL;
  const StepFunction fixed = FindSized(LINE_FORM(matrix->parity, add), matrix->num_in, matrix->num_out);

  return fixed ? fixed : FindSized(LINE_FORM(0, add), matrix->num_in, 0);
}

static StepFunction FindPlanes(const Matrix *matrix, PlaneKind kind, CeedInt width) {
  if (matrix->parity != (kind == PLANE_INTERPOLATION ? 1 : -1)) return NULL;
  if (width == LANES) return FindSized(FORM_Lane(kind), matrix->num_in, matrix->num_out);
  return width == 1 && WindowsFit(matrix->num_out) ? FindSized(FORM_Row(kind), matrix->num_in, matrix->num_out) : NULL;
}
