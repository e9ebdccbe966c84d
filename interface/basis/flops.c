#include "interface/basis/flops.h"

#include <math.h>

#include "core/backend.h"
#include "interface/enums.h"

// The formulas are evaluated in floating point, which is exact for any real basis and cannot overflow.

// The flops to interpolate along every axis, from `r` values on each.
static double ContractionFlops(CeedBasis basis, CeedInt r) {
  double sum = 0;

  for (CeedInt d = 0; d < basis->dim; d++) sum += pow(r, basis->dim - d) * pow(basis->Q, d + 1);
  return 2 * sum * basis->num_comp;
}

// The flops to contract one component's Chebyshev coefficients at one point.
static double SeriesFlops(CeedBasis basis, CeedInt r) {
  double sum = 0, num_lines = pow(basis->Q, basis->dim - 1);

  for (CeedInt d = 0; d < basis->dim; d++) {
    sum += num_lines * pow(basis->Q, d + 1);
    num_lines = floor(num_lines / r);
  }
  return 2 * sum;
}

// The flops to evaluate the Chebyshev polynomials at one point.
static double PolynomialFlops(CeedBasis basis, bool is_transpose, bool is_grad) {
  const double q = basis->Q, dim = basis->dim, num_comp = basis->num_comp, values = 3 * q - 5, slopes = 8 * q - 15;
  const double once = dim * (is_grad ? slopes + (dim - 1) * values : values);

  if (CeedOf(basis)->backend->side == CEED_MEM_HOST) return once;
  if (basis->dim < 3) return num_comp * once;
  const double sums = is_transpose ? 2 * q * q + 2 * q : 2 * q * q + 3 * q;

  if (!is_grad) return q * (values + num_comp * (sums + 2 * values + is_transpose));
  return q * (values + slopes + num_comp * (3 * sums + 4 * values + 2 * slopes + is_transpose));
}

static double TensorFlops(CeedBasis basis, bool is_transpose, CeedEvalMode mode, bool is_at_points, double num_points) {
  const CeedInt r = is_transpose ? basis->Q : basis->P;

  if (mode == CEED_EVAL_WEIGHT) return is_at_points ? num_points : (double)basis->dim * basis->num_points;
  if (!is_at_points) return ContractionFlops(basis, r) * (mode == CEED_EVAL_GRAD ? 2 : 1);
  const double each_component = SeriesFlops(basis, r) + (is_transpose ? basis->num_points : 0);

  return ContractionFlops(basis, r) +
         num_points * (basis->num_comp * each_component + PolynomialFlops(basis, is_transpose, mode == CEED_EVAL_GRAD));
}

int BasisFlops(CeedBasis basis, CeedTransposeMode t_mode, CeedEvalMode mode, bool is_at_points, CeedInt num_points,
               CeedSize *flops) {
  Ceed   ceed     = CeedOf(basis);
  double estimate = 0;

  CEED_CALL(CheckTransposeMode(ceed, t_mode));
  CEED_CALL(CheckEvalMode(ceed, mode));
  if (is_at_points) {
    CEED_CALL(BasisRequireTensor(basis, CEED_ERROR_INCOMPATIBLE));
    CEED_REQUIRE(ceed, num_points >= 0, CEED_ERROR_DIMENSION, "num_points is %d; it must not be negative", num_points);
  }
  if (basis->is_tensor && mode != CEED_EVAL_NONE) {
    CEED_REQUIRE(ceed, BasisHasMode(basis, mode), CEED_ERROR_INCOMPATIBLE,
                 "eval_mode is \"%s\"; a tensor basis has no such matrix", CeedEvalModes[mode]);
    estimate = TensorFlops(basis, t_mode == CEED_TRANSPOSE, mode, is_at_points, num_points);
  } else if (mode != CEED_EVAL_NONE && mode != CEED_EVAL_WEIGHT) {
    estimate = (double)basis->num_nodes * basis->num_points * basis->num_comp * BasisNumDirections(basis, mode);
  }
  *flops = estimate < (double)PTRDIFF_MAX ? (CeedSize)estimate : PTRDIFF_MAX;
  return CEED_ERROR_SUCCESS;
}

int CeedBasisGetFlopsEstimate(CeedBasis basis, CeedTransposeMode t_mode, CeedEvalMode eval_mode, bool is_at_points,
                              CeedInt num_points, CeedSize *flops) {
  CEED_ENTER(basis);
  CEED_REQUIRE_POINTER(CeedOf(basis), flops);
  return BasisFlops(basis, t_mode, eval_mode, is_at_points, num_points, flops);
}
