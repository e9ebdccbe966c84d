// Running an assembly over the terms of an operator, and computing a term's assembled QFunction, D.
#pragma once

#include "core/analysis/matrix_blocks.h"
#include "interface/operator/assembly/stored.h"
#include "interface/operator/operator.h"

// Whether a ready term has a matrix with any entries.
static inline bool TermHasMatrix(CeedOperator term) {
  return term->num_elem && term->sides[INPUTS].list.num_groups && term->sides[OUTPUTS].list.num_groups;
}

// Whether an active field of a ready term has a restriction at points.
bool TermIsActiveAtPoints(CeedOperator term);

// The number of triples in the matrix of a ready term, saturating at PTRDIFF_MAX.
static inline CeedSize TermCountEntries(CeedOperator term) {
  return MatrixNumEntries(&term->sides[INPUTS].list, &term->sides[OUTPUTS].list, term->num_elem);
}

// Runs an action other than an apply on each term of a ready operator. `result` has been checked for its length.
// Unless `adds`, all of `result` is overwritten.
int OperatorAssemble(CeedOperator op, Action action, CeedVector result, bool adds);

// Makes a restriction that lays out the term's D.
int TermCreateAssembledLayout(CeedOperator term, CeedElemRestriction *layout);

// Stores D in the term's cache, unless a D that may be reused is there.
int TermUpdateAssembled(CeedOperator term);

// Evaluates D into a new vector, with the layout of `term->assembled_layout`.
int TermEvaluateAssembled(CeedOperator term, CeedVector *values);

// Brings the term's stored D up to date, if it has one or has been asked to reuse one.
int TermRefreshAssembled(CeedOperator term);

// Raises an error unless a CeedInt can hold every index into the operator's active vectors.
int RequireIntIndices(CeedOperator op);

// Allocates both index arrays of a symbolic call, zeroed, and stores the three results; a failure changes nothing.
int CreateIndexArrays(Ceed ceed, CeedSize count, CeedSize *num_entries, CeedInt **rows, CeedInt **cols);
