// The cache that holds an assembled QFunction, D, for callers who ask to keep it.
#pragma once

#include "interface/operator/operator.h"

// The levels of a multigrid hierarchy share one.
struct JacobianCache {
  int                 num_users;
  bool                is_reused, is_outdated;
  CeedVector          values;  // NULL until first built.
  CeedElemRestriction layout;
};

// Gives the leaf an empty cache, unless it has one.
int LeafEnsureJacobianCache(CeedOperator leaf);

// The stored D that assembly is to read, borrowed. NULL means that it probes the QFunction.
CeedVector LeafStoredJacobian(CeedOperator leaf);

// Lets a new leaf use the stored D of another, and the settings for its reuse.
int LeafShareJacobian(CeedOperator owner, CeedOperator leaf);

// Lets go of the assembled QFunction, and of the settings for its reuse.
void LeafDropJacobian(CeedOperator leaf);

// After a change of the leaf's data, marks the assembled QFunction as out of date.
void LeafOutdateJacobian(CeedOperator leaf);

// After a change of its shape, lets go of it, but keeps the setting for reuse.
int LeafDetachJacobian(CeedOperator leaf);
