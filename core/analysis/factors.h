// A basis as Kronecker products. Each direction of each mode is a product of one small matrix for each axis, which is
// what sum factorisation needs. A basis with no such structure is the case of one axis, whose factor is dense.
#pragma once

#include "core/basis.h"
#include "core/math/line_matrix.h"

// Fast kernels take bases of at most this many axes.
enum { MAX_AXES = 3 };

// An element has Q points and P nodes along each of its axes. Axis 0 varies fastest.
static inline int BasisNumAxes(CeedBasis basis) { return basis->is_tensor ? basis->dim : 1; }

// The [point][node] factor along `axis` of one direction of a mode that the basis has. For WEIGHT it has one column.
LineMatrix BasisFactor(CeedBasis basis, CeedEvalMode mode, CeedInt direction, int axis);

// The products multiplied out: the whole [direction][num_points][num_nodes] matrix of a mode, or the [num_points]
// weights. The basis owns the matrix, which is large with several axes, so fast paths do without it.
int BasisDenseMatrix(CeedBasis basis, CeedEvalMode mode, const CeedScalar **matrix);
