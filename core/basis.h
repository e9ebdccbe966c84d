// A finite-element basis: the matrices that take an element's nodal values to its quadrature points.
#pragma once

#include "core/object.h"

// Matrices are on the host and row-major, with a row for each point. A basis never changes after creation.
struct CeedBasis_private {
  struct CeedObject_private object;
  CeedElemTopology          topology;
  CeedFESpace               space;
  CeedInt                   dim, num_comp;
  CeedInt                   num_nodes, num_points;  // In an element.
  bool                      is_tensor;
  CeedInt                   P, Q;  // Nodes and points along one axis of a tensor basis; otherwise in an element.
  // The caller's tables, along one axis for a tensor basis. The derivative is the space's own: grad, div or curl.
  CeedScalar *q_ref, *q_weight, *interp, *derivative;

  // The structure that BasisFindStructure finds in a tensor basis.
  bool        is_collocated;    // `interp` is the identity.
  CeedScalar *collocated_grad;  // A [Q][Q] matrix D with derivative = D interp to rounding, or NULL if there is none.
  CeedScalar *chebyshev;        // [Q][P]: each shape function's Chebyshev coefficients. NULL if q_ref repeats a value.

  CeedScalar *dense_interp, *dense_grad, *dense_weights;  // BasisDenseMatrix builds these on request.
};

// The mode of the basis's `derivative`.
CeedEvalMode BasisDerivativeMode(CeedBasis basis);

// The number of values that `mode` gives for each component at a point.
CeedInt BasisNumDirections(CeedBasis basis, CeedEvalMode mode);

// True for WEIGHT, INTERP and the derivative of the basis's space.
bool BasisHasMode(CeedBasis basis, CeedEvalMode mode);
