// The readiness check, and the flat description of a complete operator that plans and runs work from.
#pragma once

#include "interface/operator/operator.h"

// Checks that the operator is complete, and derives what planning needs. Cheap when nothing has changed.
int OperatorMakeReady(CeedOperator op);

void OperatorClearSlots(CeedOperator op);

// Points the last input slot of a ready term at its present coordinates.
void TermBindPoints(CeedOperator term);

// Acts as OperatorMakeReady, for a call that refuses composites.
static inline int RequireReadySingle(CeedOperator op) {
  CEED_REQUIRE_SINGLE(op);
  return OperatorMakeReady(op);
}
