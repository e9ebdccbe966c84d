#include "core/analysis/tensor_basis.h"

#include <math.h>
#include <stdlib.h>

#include "core/math/dense.h"
#include "core/math/polynomial.h"
#include "core/memory.h"

// How much more rounding error the collocated gradient may make than the plain one. Lagrange bases stay under 10.
#define MAX_ERROR_GROWTH 100.0

// Averages a square matrix with `parity` times its reversal, which removes the rounding errors that break the parity.
static void ImposeParity(CeedSize n, int parity, CeedScalar *matrix) {
  for (CeedSize i = 0, image = n * n - 1; i <= image; i++, image--) {
    matrix[i]     = (matrix[i] + (CeedScalar)parity * matrix[image]) / 2;
    matrix[image] = (CeedScalar)parity * matrix[i];
  }
}

int FitCollocatedGrad(Ceed ceed, LineMatrix values, LineMatrix slopes, CeedScalar *D, bool *has_full_rank) {
  const CeedInt P = values.num_in, Q = values.num_out;
  CeedScalar   *inverse;

  CEED_CALL(CEED_NEW(ceed, (CeedSize)P * Q, &inverse));
  const int err = DensePseudoinverse(ceed, Q, P, values.values, inverse, has_full_rank);

  if (!err) {
    const int parity = LineMatrixParity(values) * LineMatrixParity(slopes);

    DenseMultiply(Q, Q, P, slopes.values, inverse, D);
    if (parity) ImposeParity(Q, parity, D);
  }
  free(inverse);
  return err;
}

// Whether differentiating interpolated values with D is about as accurate as applying the slopes. The
// rounding errors of the two grow as |D| |values| and as |slopes|. A NaN fails the test.
static bool IsFaithful(LineMatrix values, LineMatrix slopes, const CeedScalar *D) {
  const CeedSize P = values.num_in, Q = values.num_out;
  double         plain = 0, collocated = 0, residual = 0;

  for (CeedSize i = 0; i < Q; i++) {
    for (CeedSize j = 0; j < P; j++) {
      double product = 0;

      for (CeedSize k = 0; k < Q; k++) {
        const double term = (double)D[i * Q + k] * values.values[k * P + j];

        product += term;
        collocated += fabs(term);
      }
      plain += fabs(slopes.values[i * P + j]);
      residual += fabs(product - slopes.values[i * P + j]);
    }
  }
  return collocated <= MAX_ERROR_GROWTH * plain && residual <= MAX_ERROR_GROWTH * CEED_EPSILON * plain;
}

int FindCollocatedGrad(Ceed ceed, LineMatrix values, LineMatrix slopes, CeedScalar **collocated_grad) {
  CeedScalar *D;
  bool        has_full_rank = false;

  if (values.num_out < values.num_in) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, (CeedSize)values.num_out * values.num_out, &D));
  const int err = FitCollocatedGrad(ceed, values, slopes, D, &has_full_rank);

  if (has_full_rank && IsFaithful(values, slopes, D)) *collocated_grad = D;
  else free(D);
  return err;
}

static bool AreDistinct(CeedInt count, const CeedScalar *points) {
  for (CeedInt i = 0; i < count; i++) {
    for (CeedInt j = 0; j < i; j++) {
      if (points[i] == points[j]) return false;
    }
  }
  return true;
}

int BasisFindStructure(CeedBasis basis) {
  const CeedInt    P = basis->P, Q = basis->Q;
  const LineMatrix values = LineMatrixOf(basis->interp, Q, P), slopes = LineMatrixOf(basis->derivative, Q, P);

  basis->is_collocated = LineMatrixIsIdentity(values);
  CEED_CALL(FindCollocatedGrad(CeedOf(basis), values, slopes, &basis->collocated_grad));
  if (!AreDistinct(Q, basis->q_ref)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(basis), (CeedSize)Q * P, &basis->chebyshev));
  return FitChebyshev(CeedOf(basis), Q, basis->q_ref, P, basis->interp, basis->chebyshev);
}
