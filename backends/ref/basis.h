// The reference basis evaluation. It reads the caller's own matrices, so it is an independent check of the analysis.
#pragma once

#include "core/backend.h"

// Where a basis is evaluated in one element.
typedef struct {
  CeedInt           count;
  const CeedScalar *coordinates;  // [dim][count], or NULL for the basis's quadrature points.
} ElementPoints;

int RefApplyBasis(const BasisApplication *application);

// Adds B u or B^T u to `v`, for one component and one direction of a mode other than WEIGHT.
void RefBasisAdd(CeedBasis basis, CeedEvalMode mode, CeedInt direction, CeedTransposeMode t_mode, ElementPoints points,
                 const CeedScalar *u, CeedScalar *v, CeedScalar *work);

// The number of scalars that RefBasisAdd needs in `work`.
CeedSize RefBasisWorkSize(CeedBasis basis);

// The weight of quadrature point `q`.
CeedScalar RefBasisWeight(CeedBasis basis, CeedInt q);
