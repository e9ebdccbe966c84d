// Asking a backend's planners for a plan, and keeping it for as long as it fits.
#pragma once

#include "interface/operator/operator.h"

// Makes sure that a ready term, which is not empty, has a current plan. `assembled_qf` is that of the Problem.
int TermPlan(CeedOperator term, Action action, CeedElemRestriction assembled_qf);

void TermDropPlan(CeedOperator term, Action action);

// Writes lines on the term's present plan, each after `indent` spaces.
int TermPrintPlan(CeedOperator term, Action action, int indent, FILE *stream);
