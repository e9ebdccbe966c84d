// The blocks of a basis with Kronecker factors, as the device's kernels take them.
#pragma once

#include "core/analysis/kronecker.h"

// Longer lines would fit in no thread's registers, and their unrolled contractions take long to compile.
enum { MAX_LINE = 32 };

// For a block's values, and for its derivative along each axis: the direction of the field that it adds to, counted
// from 1 and negated if it is subtracted. Zero if no field wants it.
typedef struct {
  int value, slopes[MAX_AXES];
} BlockTerms;

BlockTerms BlockTermsOf(const KroneckerBasis *factors, int block, bool has_values, bool has_derivative);

// The factors of any basis on quadrilaterals or hexahedra, with no blocks if it has none. A tensor basis is one block
// in the caller's order, with NULL for its nodes and scales.
int AnyKroneckerBasisOf(CeedBasis basis, KroneckerBasis *factors);

// Whether both bases have factors, on the same grid of points.
bool HaveOneGrid(const KroneckerBasis *a, const KroneckerBasis *b);

// The most nodes along an axis in any block; and the most nodes or points along any axis.
int MostNodesAlong(const KroneckerBasis *factors, int axis);
int LongestLine(const KroneckerBasis *factors);
