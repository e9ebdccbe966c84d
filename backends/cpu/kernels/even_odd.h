// Contractions in even-odd form (core/math/line_matrix.h), which halves the multiplications. A line of vectors is split
// into its even and odd parts about its centre, and held in registers.
#pragma once

#include "backends/cpu/kernels/lanes.h"

enum { MAX_EVEN_ODD = 18 };

// An even-odd matrix whose sizes and parity are literals. With `has_run_time_size`, only `num_in` is a literal.
typedef struct {
  const MatrixEntry *rows;
  int                num_in, num_out, parity;
  bool               has_run_time_size;
} EvenOdd;

// The step's matrix. A copy in `held` keeps it in registers, if it fits beside `num_busy` registers in other use.
INLINE EvenOdd EvenOddOf(const Step *step, int num_in, int num_out, int parity, int num_busy, MatrixEntry *held) {
  const KernelMatrix *matrix = step->data;
  const MatrixEntry  *rows   = (const MatrixEntry *)matrix->even_odd;
  const int           size   = (num_out + 1) / 2 * num_in;

  if (!num_out) return (EvenOdd){rows, num_in, matrix->num_out, matrix->parity, true};
  if (size + num_busy > NUM_REGISTERS) return (EvenOdd){rows, num_in, num_out, parity, false};
  UNROLLED for (int i = 0; i < size; i++) held[i] = rows[i];
  return (EvenOdd){held, num_in, num_out, parity, false};
}

// Fills `line` with the sums of mirrored entries of x, followed by their differences.
INLINE void SplitEvenOdd(int num_in, const CeedScalar *x, CeedSize stride, Lanes *line) {
  UNROLLED for (int i = 0; i < num_in / 2; i++) {
    const Lanes low = Load(x + i * stride), high = Load(x + (num_in - 1 - i) * stride);

    line[i]                    = low + high;
    line[(num_in + 1) / 2 + i] = low - high;
  }
  if (num_in % 2) line[num_in / 2] = Load(x + num_in / 2 * stride);
}

INLINE Lanes Combine(const MatrixEntry *row, const Lanes *line, int first, int end) {
  Lanes sum = row[first] * line[first];

  UNROLLED for (int i = first + 1; i < end; i++) sum += row[i] * line[i];
  return sum;
}

// Where a line's results go. If there is an addend, addend[o] is added to result o.
typedef struct {
  CeedScalar  *y;
  CeedSize     stride;
  Window       window;
  bool         add;
  const Lanes *addend;
} LineOutput;

INLINE void Put(LineOutput out, CeedSize o, Lanes v) {
  StoreWindow(out.y + o * out.stride, out.window, out.add, out.addend ? v + out.addend[o] : v);
}

// Computes and stores output `o` and its mirror image.
INLINE void PutPair(EvenOdd m, int o, const Lanes *line, LineOutput out) {
  const MatrixEntry *row   = m.rows + o * m.num_in;
  const int          image = m.num_out - 1 - o, num_even = (m.num_in + 1) / 2;
  const Lanes        even = Combine(row, line, 0, num_even), odd = Combine(row, line, num_even, m.num_in);

  Put(out, o, m.has_run_time_size || o < image ? even + odd : m.parity > 0 ? even : odd);
  if (o == image) return;
  Put(out, image, m.has_run_time_size ? (CeedScalar)m.parity * (even - odd) : m.parity > 0 ? even - odd : odd - even);
}

// Contracts one line. `k` counts the caller's iterations, which pace the prefetches.
INLINE void ContractLine(EvenOdd m, CeedSize k, const CeedScalar *x, CeedSize stride, LineOutput out,
                         PrefetchCursor *cursor) {
  Lanes line[MAX_EVEN_ODD];

  SplitEvenOdd(m.num_in, x, stride, line);
  PrefetchInIteration(cursor, k, m.num_in);
  if (m.has_run_time_size) {
    for (int o = 0; 2 * o < m.num_out; o++) PutPair(m, o, line, out);
  } else {
    UNROLLED for (int o = 0; 2 * o < m.num_out; o++) PutPair(m, o, line, out);
  }
}

// With `num_out` zero, the number of outputs and the parity are read from the matrix at run time.
INLINE void ContractLines(const Step *step, Batch *batch, int num_in, int num_out, int parity, bool add) {
  MatrixEntry       held[NUM_REGISTERS];
  const EvenOdd     m     = EvenOddOf(step, num_in, num_out, parity, num_in + 3, held);
  const CeedSize    inner = step->inner, in_stride = step->in_stride, out_stride = step->out_stride;
  const CeedScalar *x      = StepInput(step, batch);
  CeedScalar       *y      = StepOutput(step, batch);
  PrefetchCursor    cursor = batch->cursor;
  CeedSize          line   = 0;

  for (CeedSize k = step->outer; k > 0; k--, x += num_in * in_stride, y += m.num_out * out_stride) {
    // One loop body serves the whole vectors and then the partial one, which keeps the code small.
    Window   window = WholeWindow(0);
    CeedSize end    = inner & -LANES;

    for (;; window = LastWindow(inner), end = inner) {
      ROLLED for (CeedSize j = window.start; j < end; j += LANES) {
        ContractLine(m, line++, x + j, in_stride, (LineOutput){y + j, out_stride, window, add, NULL}, &cursor);
      }
      if (end == inner) break;
    }
  }
}
