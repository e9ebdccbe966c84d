#include "core/analysis/tensor_basis.h"

#include <math.h>
#include <stdlib.h>

#include "core/math/dense.h"
#include "core/math/line_matrix.h"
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

int BasisCollocatedGrad(CeedBasis basis, CeedScalar *collocated_grad, bool *has_full_rank) {
  const CeedInt P = basis->P, Q = basis->Q;
  CeedScalar   *inverse;

  CEED_CALL(CEED_NEW(CeedOf(basis), (CeedSize)P * Q, &inverse));
  const int err = DensePseudoinverse(CeedOf(basis), Q, P, basis->interp, inverse, has_full_rank);

  if (!err) {
    const int parity =
        LineMatrixParity(LineMatrixOf(basis->interp, Q, P)) * LineMatrixParity(LineMatrixOf(basis->derivative, Q, P));

    DenseMultiply(Q, Q, P, basis->derivative, inverse, collocated_grad);
    if (parity) ImposeParity(Q, parity, collocated_grad);
  }
  free(inverse);
  return err;
}

// Whether differentiating interpolated values with D is about as accurate as applying the derivative matrix. The
// rounding errors of the two grow as |D| |interp| and as |derivative|. A NaN fails the test.
static bool IsFaithful(CeedBasis basis, const CeedScalar *D) {
  const CeedSize P = basis->P, Q = basis->Q;
  double         plain = 0, collocated = 0, residual = 0;

  for (CeedSize i = 0; i < Q; i++) {
    for (CeedSize j = 0; j < P; j++) {
      double product = 0;

      for (CeedSize k = 0; k < Q; k++) {
        const double term = (double)D[i * Q + k] * basis->interp[k * P + j];

        product += term;
        collocated += fabs(term);
      }
      plain += fabs(basis->derivative[i * P + j]);
      residual += fabs(product - basis->derivative[i * P + j]);
    }
  }
  return collocated <= MAX_ERROR_GROWTH * plain && residual <= MAX_ERROR_GROWTH * CEED_EPSILON * plain;
}

static int FindCollocatedGrad(CeedBasis basis) {
  CeedScalar *D;
  bool        has_full_rank = false;

  CEED_CALL(CEED_NEW(CeedOf(basis), (CeedSize)basis->Q * basis->Q, &D));
  const int err = BasisCollocatedGrad(basis, D, &has_full_rank);

  if (has_full_rank && IsFaithful(basis, D)) basis->collocated_grad = D;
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
  const CeedInt P = basis->P, Q = basis->Q;

  basis->is_collocated = LineMatrixIsIdentity(LineMatrixOf(basis->interp, Q, P));
  if (Q >= P) CEED_CALL(FindCollocatedGrad(basis));
  if (!AreDistinct(Q, basis->q_ref)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(basis), (CeedSize)Q * P, &basis->chebyshev));
  return FitChebyshev(CeedOf(basis), Q, basis->q_ref, P, basis->interp, basis->chebyshev);
}
