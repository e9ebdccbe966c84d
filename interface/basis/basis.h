// Bases, as the rest of the interface uses them. These check what their public namesakes do, apart from the handles.
#pragma once

#include "core/basis.h"

// The host arrays that define a basis, along one axis for a tensor basis. They are copied; NULL stands for zeros.
typedef struct {
  CeedInt           P, Q;
  const CeedScalar *interp, *derivative, *q_ref, *q_weight;
} BasisTables;

// The number of rows in the table of a mode.
static inline CeedSize BasisTableRows(CeedBasis basis, CeedEvalMode mode) {
  return (CeedSize)basis->Q * (basis->is_tensor ? 1 : BasisNumDirections(basis, mode));
}

// Raises an error with `code` unless the basis is a tensor basis.
int BasisRequireTensor(CeedBasis basis, int code);

// Raises an error unless the basis can be evaluated at arbitrary points.
int BasisRequireEvaluableAtPoints(CeedBasis basis);
