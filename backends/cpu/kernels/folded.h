// Contractions in even-odd form (core/line_matrix.h). A line of vectors is held in registers, folded about its centre.
#pragma once

#include "backends/cpu/kernels/lanes.h"

enum { MAX_FOLDED = 18 };

// Sums of mirrored entries, and then their differences.
INLINE void Fold(int num_in, const CeedScalar *x, CeedSize stride, Lanes *line) {
  const int num_even = (num_in + 1) / 2;

  UNROLLED for (int i = 0; i < num_in / 2; i++) {
    const Lanes low = Load(x + i * stride), high = Load(x + (num_in - 1 - i) * stride);

    line[i]            = low + high;
    line[num_even + i] = low - high;
  }
  if (num_in % 2) line[num_in / 2] = Load(x + num_in / 2 * stride);
}

INLINE Lanes Combine(int count, const CeedScalar *coefficients, const Lanes *line) {
  Lanes sum = coefficients[0] * line[0];

  UNROLLED for (int i = 1; i < count; i++) sum += coefficients[i] * line[i];
  return sum;
}

INLINE Lanes EvenPart(int num_in, const CeedScalar *row, const Lanes *line) {
  return Combine((num_in + 1) / 2, row, line);
}

INLINE Lanes OddPart(int num_in, const CeedScalar *row, const Lanes *line) {
  return Combine(num_in / 2, row + (num_in + 1) / 2, line + (num_in + 1) / 2);
}

// Where one line's results go.
typedef struct {
  CeedScalar *y;
  CeedSize    stride;
  Window      window;
  bool        add;
} LineOutput;

INLINE void Put(LineOutput out, CeedSize o, Lanes v) { StoreWindow(out.y + o * out.stride, out.window, out.add, v); }

INLINE void PutFixed(int num_in, int num_out, int parity, const CeedScalar *rows, const Lanes *line, LineOutput out) {
  const CeedScalar *middle = rows + num_out / 2 * num_in;

  UNROLLED for (int o = 0; o < num_out / 2; o++) {
    const Lanes even = EvenPart(num_in, rows + o * num_in, line), odd = OddPart(num_in, rows + o * num_in, line);

    Put(out, o, even + odd);
    Put(out, num_out - 1 - o, parity > 0 ? even - odd : odd - even);
  }
  if (num_out % 2) Put(out, num_out / 2, parity > 0 ? EvenPart(num_in, middle, line) : OddPart(num_in, middle, line));
}

INLINE void PutAny(int num_in, int num_out, CeedScalar parity, const CeedScalar *row, const Lanes *line,
                   LineOutput out) {
  for (int o = 0, image = num_out - 1; o <= image; o++, image--, row += num_in) {
    const Lanes even = EvenPart(num_in, row, line), odd = OddPart(num_in, row, line);

    Put(out, o, even + odd);
    if (o < image) Put(out, image, parity * (even - odd));
  }
}

// With `fixed_out` zero, the number of outputs and the parity are the matrix's.
INLINE void ContractFolded(const Step *step, Batch *batch, int num_in, int fixed_out, int fixed_parity, bool add) {
  const Matrix     *matrix  = step->data;
  const int         num_out = fixed_out ? fixed_out : matrix->num_out, fetch = step->fetch;
  const CeedSize    inner = step->inner;
  const CeedScalar *x = StepInput(step, batch), *rows = matrix->folded, parity = (CeedScalar)matrix->parity;
  CeedScalar       *y    = StepOutput(step, batch), held[NUM_REGISTERS];
  const Window      last = LastWindow(inner);

  // A matrix that fits beside the line stays in registers.
  const int size = (fixed_out + 1) / 2 * num_in;

  if (fixed_out && size + num_in + 3 <= NUM_REGISTERS) {
    UNROLLED for (int i = 0; i < size; i++) held[i] = rows[i];
    rows                                            = held;
  }
  for (CeedSize remaining = step->outer, j = 0; remaining > 0;) {
    const bool       is_last = j + LANES >= inner;
    const Window     window  = is_last ? last : WholeWindow(j);
    const LineOutput out     = {y + window.start, inner, window, add};
    Lanes            line[MAX_FOLDED];

    Fetch(&batch->ahead, fetch);
    Fold(num_in, x + window.start, inner, line);
    if (fixed_out) PutFixed(num_in, fixed_out, fixed_parity, rows, line, out);
    else PutAny(num_in, num_out, parity, rows, line, out);
    j += LANES;
    if (is_last) j = 0, remaining--, x += num_in * inner, y += num_out * inner;
  }
}

// The kernels of fixed size, as X(name, inputs, outputs, parity, add). From N nodes: interpolation to N, N + 1 and N +
// 2 points and back, and differentiation at N points. The baseline set saves build time by fixing only the inputs.
#define FIXED_FAMILY(X, N)                                                                       \
  X(Up##N, N, (N) + 1, 1, false)                                                                 \
  X(Down##N, (N) + 1, N, 1, false) X(Level##N, N, N, 1, false) X(FarUp##N, N, (N) + 2, 1, false) \
      X(FarDown##N, (N) + 2, N, 1, false) X(Derive##N, N, N, -1, false) X(AddDerive##N, N, N, -1, true)
#if defined(__x86_64__) && VECTOR_BYTES == 16
#define EACH_FIXED(X) FIXED_FAMILY(X, 2) FIXED_FAMILY(X, 3)
#else
#define EACH_FIXED(X)                                                                                               \
  FIXED_FAMILY(X, 2)                                                                                                \
  FIXED_FAMILY(X, 3) FIXED_FAMILY(X, 4) FIXED_FAMILY(X, 5) FIXED_FAMILY(X, 6) FIXED_FAMILY(X, 7) FIXED_FAMILY(X, 8) \
      FIXED_FAMILY(X, 9) FIXED_FAMILY(X, 10)
#endif

#define OPEN_FAMILY(X, N) X(Open##N, N, 0, 0, false) X(AddOpen##N, N, 0, 0, true)
#define EACH_OPEN(X)                                                                                                   \
  OPEN_FAMILY(X, 2)                                                                                                    \
  OPEN_FAMILY(X, 3) OPEN_FAMILY(X, 4) OPEN_FAMILY(X, 5) OPEN_FAMILY(X, 6) OPEN_FAMILY(X, 7) OPEN_FAMILY(X, 8)          \
      OPEN_FAMILY(X, 9) OPEN_FAMILY(X, 10) OPEN_FAMILY(X, 11) OPEN_FAMILY(X, 12) OPEN_FAMILY(X, 13) OPEN_FAMILY(X, 14) \
          OPEN_FAMILY(X, 15) OPEN_FAMILY(X, 16) OPEN_FAMILY(X, 17) OPEN_FAMILY(X, 18)

#define DEFINE_FOLDED(name, num_in, num_out, parity, add) \
  static void name(const Step *step, Batch *batch) { ContractFolded(step, batch, num_in, num_out, parity, add); }
EACH_FIXED(DEFINE_FOLDED)
EACH_OPEN(DEFINE_FOLDED)

#define LIST_FOLDED(name, num_in, num_out, parity, add) {name, num_in, num_out, parity, add},
static const struct {
  StepFunction run;
  int          num_in, num_out, parity;
  bool         add;
} folded_kernels[] = {EACH_FIXED(LIST_FOLDED) EACH_OPEN(LIST_FOLDED)};

static StepFunction FindFolded(const Step *step) {
  const Matrix *matrix = step->data;

  if (!WindowsFit(step->inner)) return NULL;
  for (int k = 0; k < COUNT_OF(folded_kernels); k++) {
    if (folded_kernels[k].num_in != matrix->num_in || folded_kernels[k].add != step->add) continue;
    if (!folded_kernels[k].num_out) return folded_kernels[k].run;
    if (folded_kernels[k].num_out == matrix->num_out && folded_kernels[k].parity == matrix->parity) {
      return folded_kernels[k].run;
    }
  }
  return NULL;
}
