// Letting the backend run the terms of a composite side by side. The backend finds the dependencies among them.
#pragma once

#include "interface/operator/operator.h"

// Why the terms of `op` must run in turn, or NULL. The terms that will run have their plans for `action`.
const char *OperatorGraphObjection(CeedOperator op, Action action);

// The terms that run between these two calls may overlap. OperatorEndGraph takes the error of that work, and returns
// the first.
int OperatorBeginGraph(CeedOperator op, Action action);
int OperatorEndGraph(CeedOperator op, Action action, int err);

// Prints how a composite's terms run, if its backend has a choice.
int OperatorPrintGraph(CeedOperator op, int indent, FILE *stream);

void OperatorDropGraphs(CeedOperator op);
