// Asking a backend's planners for a plan, and keeping it for as long as it fits.
#pragma once

#include "interface/operator/overlap.h"

// Packs the point data of each term of a ready operator that is not empty, and makes sure that it has a current plan.
int OperatorPlanApply(const ApplyVectors *vectors, bool has_overlaps);

// Makes sure that a ready term, which is not empty, has a current plan for an assembly. `assembled_qf` is
// Problem.assembled_qf.
int TermPlan(CeedOperator term, Action action, CeedElemRestriction assembled_qf);

void TermDropPlan(CeedOperator term, Action action);

// Prints the term's current plan and the planners' refusals, indented by `indent` spaces.
int TermPrintPlan(CeedOperator term, Action action, int indent, FILE *stream);
