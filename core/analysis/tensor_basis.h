// What the 1D matrices of a tensor basis allow: skipping the interpolation, differentiating at the quadrature points,
// and evaluating at arbitrary points.
#pragma once

#include "core/basis.h"

// Sets `is_collocated`, `collocated_grad` and `chebyshev` of a tensor basis that has its tables.
int BasisFindStructure(CeedBasis basis);

// Fills [Q][Q] with derivative times the pseudo-inverse of interp, for a tensor basis with Q >= P. `has_full_rank` is
// as for DensePseudoinverse.
int BasisCollocatedGrad(CeedBasis basis, CeedScalar *collocated_grad, bool *has_full_rank);
