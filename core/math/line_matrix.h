// The small matrix of a one-dimensional contraction, and the symmetry that halves its cost.
#pragma once

#include <ceed/types.h>

// A view of a matrix that takes a line of `num_in` values to one of `num_out`.
typedef struct {
  const CeedScalar *values;
  CeedInt           num_out, num_in, out_stride, in_stride;
} LineMatrix;

static inline LineMatrix LineMatrixOf(const CeedScalar *values, CeedInt num_rows, CeedInt num_columns) {
  return (LineMatrix){values, num_rows, num_columns, num_columns, 1};
}

static inline LineMatrix LineMatrixTransposed(LineMatrix m) {
  return (LineMatrix){m.values, m.num_in, m.num_out, m.in_stride, m.out_stride};
}

static inline CeedScalar LineMatrixEntry(LineMatrix m, CeedInt out, CeedInt in) {
  return m.values[(CeedSize)out * m.out_stride + (CeedSize)in * m.in_stride];
}

// Whether the matrix is the identity, to rounding.
bool LineMatrixIsIdentity(LineMatrix m);

// The sign s for which reversing both rows and columns gives s times the matrix, to rounding; 0 if there is none.
// Nodes and points that are symmetric about the centre give 1 for interpolation and -1 for differentiation.
int LineMatrixParity(LineMatrix m);

// The even-odd decomposition. For a matrix with a parity s, and a line x with mirror image x':
//   a = sum over i < ceil(num_in / 2) of Even(o, i) (x + x')[i], where a middle entry is taken once, not doubled
//   b = sum over i < floor(num_in / 2) of Odd(o, i) (x - x')[i]
// give y[o] = a + b and y'[o] = s (a - b), for o < ceil(num_out / 2).
CeedScalar LineMatrixEven(LineMatrix m, CeedInt out, CeedInt in);
CeedScalar LineMatrixOdd(LineMatrix m, CeedInt out, CeedInt in);
