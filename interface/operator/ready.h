// The readiness check, and the flat description of a complete operator that plans and runs work from.
#pragma once

#include "interface/operator/operator.h"

// Checks that the operator is complete, and derives what planning needs. Cheap when nothing has changed.
int OperatorMakeReady(CeedOperator op);

// Where a ready operator first writes `vec`, which may be CEED_VECTOR_ACTIVE; NULL if it never does.
FirstWrite *FindFirstWrite(CeedOperator op, CeedVector vec);

// Frees the slots and field lists that OperatorMakeReady derived.
void OperatorClearSlots(CeedOperator op);

// Points the last input slot of a ready term at its present coordinates.
void TermBindPoints(CeedOperator term);

// Refuses a composite, and makes a single operator ready.
static inline int RequireReadySingle(CeedOperator op) {
  CEED_REQUIRE_SINGLE(op);
  return OperatorMakeReady(op);
}
