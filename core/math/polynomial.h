// Quadrature rules and polynomial bases on [-1, 1]. They are computed in extended precision and rounded once, so that
// the tables are right to the last place and keep their symmetry at any degree.
#pragma once

#include "core/error.h"

// Fills `Q` ascending points and, unless `weights` is NULL, their weights. Q is at least 1, or 2 for Gauss-Lobatto.
void FillQuadrature(CeedQuadMode mode, CeedInt Q, CeedScalar *points, CeedScalar *weights);

// Fills [Q][P] with the values, and the derivatives, of the Lagrange polynomials on `P` Gauss-Lobatto nodes at the `Q`
// points of `mode`. P = 1 gives the constant function.
int TabulateLagrange(Ceed ceed, CeedInt P, CeedQuadMode mode, CeedInt Q, CeedScalar *values, CeedScalar *derivatives);

// Column j of the [Q][P] `values` samples a polynomial of degree below Q at the distinct `points`. Fills column j
// of the [Q][P] `coefficients` with its expansion in the Chebyshev polynomials of the first kind.
int FitChebyshev(Ceed ceed, CeedInt Q, const CeedScalar *points, CeedInt P, const CeedScalar *values,
                 CeedScalar *coefficients);
