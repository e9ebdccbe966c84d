// The one contraction of sum factorisation: a small matrix times a line that a thread holds in registers. The matrix is
// a table of literals, so its loops unroll into straight multiply-adds. Define MAX_LINE, the longest line, first.
#pragma once

// The even-odd decomposition of a line replaces each two mirrored entries by their sum, in the first half, and their
// difference, in the second. Between lines in this form, a matrix with mirror symmetry is half zeros: an even matrix
// keeps the halves apart, and an odd one swaps them. Even and odd tables hold the matrix as it acts between such lines.
enum { MATRIX_PLAIN, MATRIX_IDENTITY, MATRIX_EVEN, MATRIX_ODD };

typedef struct JIT_BY_VALUE {
  int                            form, num_out, num_in, out_stride, in_stride;
  JIT_CONSTANT const CeedScalar *values;
} LineMatrix;

JIT_INLINE LineMatrix LineMatrixTransposed(JIT_IN(LineMatrix) m) {
  const LineMatrix transposed = {m.form, m.num_in, m.num_out, m.in_stride, m.out_stride, m.values};

  return transposed;
}

JIT_INLINE LineMatrix LineMatrixRow(LineMatrix m, int row) {
  m.num_out = 1;
  m.values += row * m.out_stride;
  return m;
}

JIT_INLINE bool LineMatrixIsEvenOdd(JIT_IN(LineMatrix) m) { return m.form >= MATRIX_EVEN; }

// The even-odd decomposition is its own transpose, so this function also recombines a result.
JIT_INLINE void EvenOddTransform(int n, CeedScalar *r_line) {
  JIT_UNROLL for (int i = 0; i < n / 2; i++) {
    const CeedScalar a = r_line[i], b = r_line[n - 1 - i];

    r_line[i]         = a + b;
    r_line[n - 1 - i] = a - b;
  }
}

JIT_INLINE void CopyLine(int n, const CeedScalar *r_from, CeedScalar *r_to) {
  JIT_UNROLL for (int i = 0; i < n; i++) r_to[i] = r_from[i];
}

// Adding -0 changes no value, not even -0, so the compiler drops the first addition of each sum.
JIT_INLINE void StartSums(int n, CeedScalar *r_sums) {
  JIT_UNROLL for (int i = 0; i < n; i++) r_sums[i] = -(CeedScalar)0;
}

// r_sums += m r_in, where the sums are in even-odd form if the matrix is.
JIT_INLINE void AccumulateLine(JIT_IN(LineMatrix) m, const CeedScalar *r_in, CeedScalar *r_sums) {
  CeedScalar r_line[MAX_LINE];

  CopyLine(m.num_in, r_in, r_line);
  if (LineMatrixIsEvenOdd(m)) EvenOddTransform(m.num_in, r_line);
  JIT_UNROLL for (int o = 0; o < m.num_out; o++) {
    const bool takes_sums = (2 * o < m.num_out) == (m.form == MATRIX_EVEN);
    const int  num_sums   = (m.num_in + 1) / 2;

    if (m.form == MATRIX_IDENTITY) {
      r_sums[o] += r_line[o];
      continue;
    }
    JIT_UNROLL for (int i = 0; i < m.num_in; i++) {
      if (LineMatrixIsEvenOdd(m) && (i < num_sums) != takes_sums) continue;
      r_sums[o] += m.values[o * m.out_stride + i * m.in_stride] * r_line[i];
    }
  }
}

// r_out = m r_in. The two may be one array.
JIT_INLINE void ContractLine(JIT_IN(LineMatrix) m, const CeedScalar *r_in, CeedScalar *r_out) {
  CeedScalar r_sums[MAX_LINE];

  StartSums(m.num_out, r_sums);
  AccumulateLine(m, r_in, r_sums);
  if (LineMatrixIsEvenOdd(m)) EvenOddTransform(m.num_out, r_sums);
  CopyLine(m.num_out, r_sums, r_out);
}

// r_out = a r_a + b r_b, with one even-odd recombination for both. Any two of the lines may be one array.
JIT_INLINE void ContractLinePair(JIT_IN(LineMatrix) a, const CeedScalar *r_a, JIT_IN(LineMatrix) b,
                                 const CeedScalar *r_b, CeedScalar *r_out) {
  CeedScalar r_sums[MAX_LINE];

  StartSums(a.num_out, r_sums);
  if (LineMatrixIsEvenOdd(a)) AccumulateLine(a, r_a, r_sums);
  if (LineMatrixIsEvenOdd(b)) AccumulateLine(b, r_b, r_sums);
  if (LineMatrixIsEvenOdd(a) || LineMatrixIsEvenOdd(b)) EvenOddTransform(a.num_out, r_sums);
  if (!LineMatrixIsEvenOdd(a)) AccumulateLine(a, r_a, r_sums);
  if (!LineMatrixIsEvenOdd(b)) AccumulateLine(b, r_b, r_sums);
  CopyLine(a.num_out, r_sums, r_out);
}

JIT_INLINE void LoadLine(int n, JIT_SHARED const CeedScalar *s_line, int stride, CeedScalar *r_line) {
  JIT_UNROLL for (int i = 0; i < n; i++) r_line[i] = s_line[i * stride];
}

JIT_INLINE void StoreLine(int n, const CeedScalar *r_line, JIT_SHARED CeedScalar *s_line, int stride) {
  JIT_UNROLL for (int i = 0; i < n; i++) s_line[i * stride] = r_line[i];
}
