// What the assembly calls share.
#pragma once

#include "core/analysis/matrix_blocks.h"
#include "interface/operator/assembly/stored.h"
#include "interface/operator/operator.h"

// Whether a ready leaf has a matrix with any entries.
static inline bool LeafHasMatrix(CeedOperator leaf) {
  return leaf->num_elem && leaf->sides[INPUTS].list.num_groups && leaf->sides[OUTPUTS].list.num_groups;
}

// Whether an active field of a ready leaf has a restriction at points.
bool LeafIsActiveAtPoints(CeedOperator leaf);

// The number of triples in the matrix of a ready leaf, held at PTRDIFF_MAX.
static inline CeedSize LeafCountEntries(CeedOperator leaf) {
  return MatrixNumEntries(&leaf->sides[INPUTS].list, &leaf->sides[OUTPUTS].list, leaf->num_elem);
}

// Runs an action other than an apply on each leaf of a ready operator. `result` has been checked for its length.
// Unless `adds`, all of it is overwritten.
int OperatorAssemble(CeedOperator op, Action action, CeedVector result, bool adds);

// Makes a restriction that lays out the leaf's D.
int LeafCreateJacobianLayout(CeedOperator leaf, CeedElemRestriction *layout);

// Stores D in the leaf's cache, unless a D that may be reused is there.
int LeafUpdateJacobian(CeedOperator leaf);

// Evaluates D into a new vector, with the layout of `leaf->jacobian_layout`.
int LeafEvaluateJacobian(CeedOperator leaf, CeedVector *values);

// Brings the leaf's stored D up to date, if it has one or has been asked to reuse one.
int LeafRefreshJacobian(CeedOperator leaf);

// Raises an error unless a CeedInt can hold every index into the operator's active vectors.
int RequireIntIndices(CeedOperator op);

// Allocates both index arrays of a symbolic call, zeroed, and stores the three results; or does none of that.
int CreateIndexArrays(Ceed ceed, CeedSize count, CeedSize *num_entries, CeedInt **rows, CeedInt **cols);
