// What the 1D matrices of a tensor basis allow: skipping the interpolation, differentiating at the quadrature points,
// and evaluating at arbitrary points.
#pragma once

#include "core/basis.h"
#include "core/math/line_matrix.h"

// Sets `is_collocated`, `collocated_grad` and `chebyshev` of a tensor basis that has its tables.
int BasisFindStructure(CeedBasis basis);

// Fills the [Q][Q] matrix D with `slopes` times the pseudo-inverse of `values`. Both are [Q][P] and row-major, with
// Q >= P. `has_full_rank` is as for DensePseudoinverse.
int FitCollocatedGrad(Ceed ceed, LineMatrix values, LineMatrix slopes, CeedScalar *D, bool *has_full_rank);

// Sets `*collocated_grad` to a new D, but only if there is one that gives the slopes to rounding.
int FindCollocatedGrad(Ceed ceed, LineMatrix values, LineMatrix slopes, CeedScalar **collocated_grad);
