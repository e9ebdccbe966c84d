// The terms of an operator, with nested composites opened up, and the lengths on which they must agree.
#pragma once

#include "interface/operator/operator.h"

// Brings `terms` up to date. A composite that has grown, at any depth, is no longer ready.
int OperatorFlatten(CeedOperator op);

// Gives the present lengths, also of an unfinished operator, and checks that the terms of a composite agree.
int OperatorActiveLengths(CeedOperator op, CeedSize lengths[NUM_SIDES]);

// Merges the active lengths of each term of `op` into `lengths`, or raises an error if they disagree.
int MergeActiveLengths(Ceed ceed, CeedOperator op, CeedSize lengths[NUM_SIDES]);

// Starts a new revision of all composites, and returns its number. A term does not know its sums, so any change
// outdates every count of terms.
uint64_t NextRevision(void);
