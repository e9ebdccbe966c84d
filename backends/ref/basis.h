#pragma once

#include "core/backend.h"

// Where a basis is evaluated in one element.
typedef struct {
  CeedInt           count;
  const CeedScalar *coordinates;  // [dim][count], or NULL for the basis's quadrature points.
} ElementPoints;

int RefApplyBasis(const BasisApplication *application);

// B or B^T, for one component and one direction of a mode other than WEIGHT: adds that matrix times `u` to `v`.
void RefBasisAdd(CeedBasis basis, CeedEvalMode mode, CeedInt direction, CeedTransposeMode t_mode, ElementPoints points,
                 const CeedScalar *u, CeedScalar *v, CeedScalar *work);

// The length of `work`.
CeedSize RefBasisWorkSize(CeedBasis basis);

// The weight of quadrature point `q`.
CeedScalar RefBasisWeight(CeedBasis basis, CeedInt q);
