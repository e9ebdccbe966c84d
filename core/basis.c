#include "core/basis.h"

CeedEvalMode BasisDerivativeMode(CeedBasis basis) {
  if (basis->space == CEED_FE_SPACE_H1) return CEED_EVAL_GRAD;
  return basis->space == CEED_FE_SPACE_HDIV ? CEED_EVAL_DIV : CEED_EVAL_CURL;
}

CeedInt BasisNumDirections(CeedBasis basis, CeedEvalMode mode) {
  switch (mode) {
    case CEED_EVAL_INTERP: return basis->space == CEED_FE_SPACE_H1 ? 1 : basis->dim;
    case CEED_EVAL_GRAD: return basis->dim;
    case CEED_EVAL_CURL: return basis->dim < 3 ? 1 : basis->dim;
    default: return 1;
  }
}

bool BasisHasMode(CeedBasis basis, CeedEvalMode mode) {
  return mode == CEED_EVAL_WEIGHT || mode == CEED_EVAL_INTERP || mode == BasisDerivativeMode(basis);
}
