// The cache that holds an assembled QFunction, D, for callers who ask to keep it.
#pragma once

#include "interface/operator/operator.h"

// The levels of a multigrid hierarchy share one cache, since they have the same D.
struct AssembledCache {
  int                 num_users;
  bool                is_reused, is_outdated;
  CeedVector          values;  // NULL until first built.
  CeedElemRestriction layout;
};

// Gives the term an empty cache, unless it has one.
int TermEnsureAssembledCache(CeedOperator term);

// The stored D that assembly is to read, borrowed. NULL means that assembly probes the QFunction.
CeedVector TermAssembledValues(CeedOperator term);

// Lets a new term use the stored D of another, and the settings for its reuse.
int TermShareAssembled(CeedOperator owner, CeedOperator term);

// Releases the assembled QFunction and the settings for its reuse.
void TermDropAssembled(CeedOperator term);

// After a change of the term's data, marks the assembled QFunction as out of date.
void TermOutdateAssembled(CeedOperator term);

// After a change of the term's points, releases the assembled QFunction but keeps the setting for reuse.
int TermDetachAssembled(CeedOperator term);
