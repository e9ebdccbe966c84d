// Finds sums of Kronecker products in the dense matrices of a basis on quadrilaterals or hexahedra. The API lets
// callers declare only one 1D matrix for all axes, so Nedelec and Raviart-Thomas elements arrive multiplied out.
#pragma once

#include "core/analysis/factors.h"

// H1 has one block of nodes. H(curl) and H(div) have one for each axis along which their functions point.
enum { MAX_NODE_BLOCKS = MAX_AXES, NO_AXIS = -1 };

// The functions that are products of one 1D function from each axis's family. Axis 0 varies fastest.
// The matrices are row-major, and those that are equal to rounding, in any block or axis, share their entries.
typedef struct {
  CeedInt    first;                 // In block order.
  CeedInt    P[MAX_AXES];           // 1 past num_axes.
  LineMatrix values[MAX_AXES];      // [Q][P]. Each has a parity wherever an order of its columns gives it one.
  LineMatrix slopes[MAX_AXES];      // The same for the 1D derivatives; empty along an axis that no term differentiates.
  LineMatrix collocated[MAX_AXES];  // [Q][Q], with slopes = collocated values to rounding; empty if there is none.
} NodeBlock;

// A block's product of `slopes` along one axis, or along NO_AXIS, and of `values` along the others.
typedef struct {
  int block, axis, sign;
} KroneckerTerm;

// One direction of a mode. A value has one term, of sign 1; a component of a curl two; a divergence one for each block.
typedef struct {
  int           num_terms;
  KroneckerTerm terms[MAX_NODE_BLOCKS];
} KroneckerSum;

typedef struct {
  int          num_axes;
  CeedInt      Q[MAX_AXES];  // The caller's points, of which those along axis 0 are adjacent; 1 past num_axes.
  int          num_blocks;
  NodeBlock    blocks[MAX_NODE_BLOCKS];
  KroneckerSum values[MAX_AXES], derivative[MAX_AXES];  // By direction.
  // The caller's function `nodes[i]` is `scales[i]` times product i, in block order. Orientations couple neighbours in
  // the caller's order, so a gather applies them first.
  const CeedInt    *nodes;
  const CeedScalar *scales;
  bool              has_unit_scales;  // Each scale is 1 or -1.
} KroneckerBasis;

// The factors of a basis that is not a tensor basis, which reproduce its matrices to rounding. If there are none,
// `*factors` is NULL and `*reason` says why. The basis owns both. `reason` may be NULL.
int KroneckerBasisOf(CeedBasis basis, const KroneckerBasis **factors, const char **reason);
