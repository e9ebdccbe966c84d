// The table sizes and the checks of a basis that several files of the interface need.
#pragma once

#include "core/basis.h"

// The number of rows in the table of a mode.
static inline CeedSize BasisTableRows(CeedBasis basis, CeedEvalMode mode) {
  return (CeedSize)basis->Q * (basis->is_tensor ? 1 : BasisNumDirections(basis, mode));
}

// Raises an error with `code` unless the basis is a tensor basis.
int BasisRequireTensor(CeedBasis basis, int code);

// Raises an error unless the basis can be evaluated at arbitrary points.
int BasisRequireEvaluableAtPoints(CeedBasis basis);
