// Lists the sizes that get a kernel of their own. Each kernel costs build time, so other sizes use slower, general
// ones.
#pragma once

#include "backends/cpu/kernels/multi_axis.h"

// The lists hold X(name, body, form, inputs, outputs, the body's arguments...).
#define LINES(X, name, N, M, parity, add) \
  X(name##N##To##M, ContractLines, LINE_FORM(parity, add), N, M, N, M, parity, add)
#define MULTI_AXIS(X, name, Shape, kind, N, M) \
  X(Shape##name##N##To##M, Contract##Shape, Shape##Form + (kind), N, M, kind, N, M)

// A form is a number that tells apart the kernels of one size.
#define LINE_FORM(parity, add) (2 + 2 * (parity) + (add))
enum { LanePlanesForm = 6, LaneCubesForm = 9, DoubleCubesForm = 12, QuadCubesForm = 15, RowPlanesForm = 18 };

// clang-format off
// The kernels for N points: differentiation, and interpolation from N, N - 1 or N - 2 nodes, and back.
#define SQUARE_LINES(X, N) \
  LINES(X, Derive, N, N, -1, false) LINES(X, AddDerive, N, N, -1, true) LINES(X, Interpolate, N, N, 1, false)
#define OBLONG_LINES(X, N, FEWER) LINES(X, Interpolate, FEWER, N, 1, false) LINES(X, Interpolate, N, FEWER, 1, false)
#define SQUARE(X, Shape, N) \
  MULTI_AXIS(X, Gradient, Shape, MULTI_AXIS_GRADIENT, N, N) MULTI_AXIS(X, GradientTranspose, Shape, MULTI_AXIS_GRADIENT_TRANSPOSE, N, N) \
  MULTI_AXIS(X, Interpolate, Shape, MULTI_AXIS_INTERPOLATION, N, N)
#define OBLONG(X, Shape, N, FEWER) \
  MULTI_AXIS(X, Interpolate, Shape, MULTI_AXIS_INTERPOLATION, FEWER, N) MULTI_AXIS(X, Interpolate, Shape, MULTI_AXIS_INTERPOLATION, N, FEWER)

// Each size has lines, planes with an element in each lane, and one more shape.
#define SQUARES(X, Shape, N) SQUARE_LINES(X, N) SQUARE(X, LanePlanes, N) SQUARE(X, Shape, N)
#define OBLONGS(X, Shape, N, FEWER) OBLONG_LINES(X, N, FEWER) OBLONG(X, LanePlanes, N, FEWER) OBLONG(X, Shape, N, FEWER)
#define SIZE(X, Shape, N, ONE_FEWER, TWO_FEWER) SQUARES(X, Shape, N) OBLONGS(X, Shape, N, ONE_FEWER) OBLONGS(X, Shape, N, TWO_FEWER)
#define TINY(X, Shape) SQUARE(X, Shape, 2) SQUARE(X, Shape, 3) OBLONG(X, Shape, 3, 2)
#define RUN_TIME_SIZE(X, N) LINES(X, RunTime, N, 0, 0, false) LINES(X, AddRunTime, N, 0, 0, true)

#define SMALL_SIZES(X) SQUARES(X, LaneCubes, 2) SQUARES(X, LaneCubes, 3) OBLONGS(X, LaneCubes, 3, 2) SIZE(X, LaneCubes, 4, 3, 2) \
  TINY(X, DoubleCubes) TINY(X, QuadCubes)
#define LARGE_SIZES(X) SIZE(X, RowPlanes, 5, 4, 3) SIZE(X, RowPlanes, 6, 5, 4) SIZE(X, RowPlanes, 7, 6, 5) \
  SIZE(X, RowPlanes, 8, 7, 6) SIZE(X, RowPlanes, 9, 8, 7) SIZE(X, RowPlanes, 10, 9, 8)
#define RUN_TIME_SIZES(X) \
  RUN_TIME_SIZE(X, 2) RUN_TIME_SIZE(X, 3) RUN_TIME_SIZE(X, 4) RUN_TIME_SIZE(X, 5) RUN_TIME_SIZE(X, 6) RUN_TIME_SIZE(X, 7) RUN_TIME_SIZE(X, 8) RUN_TIME_SIZE(X, 9) RUN_TIME_SIZE(X, 10) RUN_TIME_SIZE(X, 11) \
  RUN_TIME_SIZE(X, 12) RUN_TIME_SIZE(X, 13) RUN_TIME_SIZE(X, 14) RUN_TIME_SIZE(X, 15) RUN_TIME_SIZE(X, 16) RUN_TIME_SIZE(X, 17) RUN_TIME_SIZE(X, 18)
// clang-format on

// Few x86-64 processors in use lack AVX2, so the baseline there omits the large sizes.
#if defined(__x86_64__) && VECTOR_BYTES == 16
#define EACH_KERNEL(X) SMALL_SIZES(X) RUN_TIME_SIZES(X)
#else
#define EACH_KERNEL(X) SMALL_SIZES(X) LARGE_SIZES(X) RUN_TIME_SIZES(X)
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

static StepFunction FindLines(const KernelMatrix *matrix, CeedSize inner, bool add) {
  if (!matrix->parity || !WindowsFit(inner)) return NULL;
  const StepFunction fixed = FindSized(LINE_FORM(matrix->parity, add), matrix->num_in, matrix->num_out);

  return fixed ? fixed : FindSized(LINE_FORM(0, add), matrix->num_in, 0);
}

static StepFunction FindMultiAxis(const KernelMatrix *matrix, MultiAxisKind kind, int num_axes, CeedInt width) {
  const CeedInt N = matrix->num_in, M = matrix->num_out;

  if (matrix->parity != ParityOf(kind)) return NULL;
  if (width == 2 * LANES && num_axes == 3) return FindSized(DoubleCubesForm + (int)kind, N, M);
  if (width == 4 * LANES && num_axes == 3) return FindSized(QuadCubesForm + (int)kind, N, M);
  if (width == LANES) return FindSized((num_axes == 2 ? LanePlanesForm : LaneCubesForm) + (int)kind, N, M);
  return width == 1 && num_axes == 2 && WindowsFit(M) ? FindSized(RowPlanesForm + (int)kind, N, M) : NULL;
}
