#include "core/math/dense.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

void DenseMultiply(CeedSize m, CeedSize n, CeedSize k, const CeedScalar *A, const CeedScalar *B, CeedScalar *C) {
  for (CeedSize i = 0; i < m; i++) {
    for (CeedSize j = 0; j < n; j++) {
      double sum = 0;

      for (CeedSize l = 0; l < k; l++) sum += (double)A[i * k + l] * B[l * n + j];
      C[i * n + j] = (CeedScalar)sum;
    }
  }
}

static double Norm(CeedSize length, const CeedScalar *x, CeedSize stride) {
  double norm = 0;

  for (CeedSize i = 0; i < length; i++) norm = hypot(norm, x[i * stride]);
  return norm;
}

// x -= tau v (v . x), where the first entry of v is an implied 1.
static void Reflect(CeedSize length, double tau, const CeedScalar *v, CeedSize v_stride, CeedScalar *x,
                    CeedSize x_stride) {
  double dot = x[0];

  for (CeedSize i = 1; i < length; i++) dot += (double)v[i * v_stride] * x[i * x_stride];
  x[0] -= tau * dot;
  for (CeedSize i = 1; i < length; i++) x[i * x_stride] -= tau * dot * v[i * v_stride];
}

void DenseFactorQR(CeedSize m, CeedSize n, CeedScalar *A, CeedScalar *tau) {
  for (CeedSize c = 0; c < n; c++) {
    CeedScalar    *column = &A[c * n + c];
    const CeedSize length = m - c;
    // The sign is opposite to the pivot's, so that their difference does not cancel.
    const double pivot = column[0], diagonal = -copysign(Norm(length, column, n), pivot);

    tau[c] = 0;
    if (length == 1 || diagonal == 0) continue;
    tau[c]    = (CeedScalar)((diagonal - pivot) / diagonal);
    column[0] = (CeedScalar)diagonal;
    for (CeedSize i = 1; i < length; i++) column[i * n] /= pivot - diagonal;
    for (CeedSize j = 1; j < n - c; j++) Reflect(length, tau[c], column, n, column + j, n);
  }
}

void DenseApplyQ(CeedSize m, CeedSize n, const CeedScalar *factored, const CeedScalar *tau, CeedTransposeMode t_mode,
                 CeedSize num_columns, CeedScalar *A, CeedSize row_stride, CeedSize column_stride) {
  for (CeedSize step = 0; step < n; step++) {
    const CeedSize c = t_mode == CEED_TRANSPOSE ? step : n - 1 - step;

    for (CeedSize j = 0; j < num_columns; j++) {
      Reflect(m - c, tau[c], &factored[c * n + c], n, &A[c * row_stride + j * column_stride], row_stride);
    }
  }
}

// The first column that lies in the span of those before it, to rounding; n if there is none.
static CeedSize FindDependentColumn(CeedSize m, CeedSize n, const CeedScalar *factored) {
  CeedSize c = 0;

  while (c < n && fabs(factored[c * n + c]) > 4 * CEED_EPSILON * sqrt((double)m) * Norm(c + 1, &factored[c], n)) c++;
  return c;
}

// Row r of the pseudo-inverse is Q times the solution of R^T y = e_r, padded with zeros.
static void InvertFactors(CeedSize m, CeedSize n, const CeedScalar *factored, const CeedScalar *tau,
                          CeedScalar *inverse) {
  for (CeedSize r = 0; r < n; r++) {
    CeedScalar *y = &inverse[r * m];

    memset(y, 0, (size_t)m * sizeof *y);
    for (CeedSize i = r; i < n; i++) {
      double rest = i == r;

      for (CeedSize k = r; k < i; k++) rest -= (double)factored[k * n + i] * y[k];
      y[i] = (CeedScalar)(rest / factored[i * n + i]);
    }
  }
  DenseApplyQ(m, n, factored, tau, CEED_NOTRANSPOSE, n, inverse, 1, m);
}

int DensePseudoinverse(Ceed ceed, CeedSize m, CeedSize n, const CeedScalar *A, CeedScalar *inverse,
                       bool *has_full_rank) {
  CeedScalar *factored;

  CEED_CALL(CEED_NEW(ceed, SizeProduct(m + 1, n), &factored));
  CeedScalar *tau = factored + m * n;

  memcpy(factored, A, (size_t)(m * n) * sizeof *A);
  DenseFactorQR(m, n, factored, tau);
  const CeedSize dependent = FindDependentColumn(m, n, factored);

  if (dependent == n) InvertFactors(m, n, factored, tau, inverse);
  free(factored);
  if (has_full_rank) *has_full_rank = dependent == n;
  CEED_REQUIRE(ceed, has_full_rank || dependent == n, CEED_ERROR_INCOMPATIBLE,
               "Column %td of a %td by %td matrix depends on those before it, or is not finite; a pseudo-inverse needs "
               "full column rank",
               dependent, m, n);
  return CEED_ERROR_SUCCESS;
}
