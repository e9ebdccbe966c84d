// Asking a backend's planners for a plan, and keeping it for as long as it fits.
#pragma once

#include "interface/operator/operator.h"

// Makes sure that a ready leaf, which is not empty, has a current plan. `jacobian` is that of the Problem.
int LeafPlan(CeedOperator leaf, Action action, CeedElemRestriction jacobian);

void LeafDropPlan(CeedOperator leaf, Action action);

// Writes lines on the leaf's present plan, each after `indent` spaces.
int LeafPrintPlan(CeedOperator leaf, Action action, int indent, FILE *stream);
