#include "interface/basis/basis.h"

int BasisRequireTensor(CeedBasis basis, int code) {
  CEED_REQUIRE(CeedOf(basis), basis->is_tensor, code, "The basis is not a tensor basis; this needs one");
  return CEED_ERROR_SUCCESS;
}

int BasisRequireEvaluableAtPoints(CeedBasis basis) {
  CEED_CALL(BasisRequireTensor(basis, CEED_ERROR_MINOR));
  CEED_REQUIRE(CeedOf(basis), basis->chebyshev, CEED_ERROR_INCOMPATIBLE,
               "The basis repeats a quadrature point; evaluation at other points needs distinct ones");
  return CEED_ERROR_SUCCESS;
}
