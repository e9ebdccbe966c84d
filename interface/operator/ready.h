// The readiness check, and the flat description of a complete operator that plans and runs work from.
#pragma once

#include "interface/operator/operator.h"

// Checks that the operator is complete, and derives what planning needs. Cheap when nothing has changed.
int OperatorMakeReady(CeedOperator op);

void OperatorClearSlots(CeedOperator op);

// Points the last input slot of a ready leaf at its present coordinates.
void LeafBindPoints(CeedOperator leaf);

// Acts as OperatorMakeReady, for a call that refuses composites.
static inline int RequireReadyLeaf(CeedOperator op) {
  CEED_REQUIRE_LEAF(op);
  return OperatorMakeReady(op);
}
