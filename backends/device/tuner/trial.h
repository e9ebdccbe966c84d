// Times plans on the inputs of a real run, without changing anything that the caller can see.
#pragma once

#include "core/plan.h"

// The run's operands, with scratch arrays in place of all that a plan writes.
typedef struct {
  const Problem  *problem;
  const Operands *real;
  Operands        operands;
  Target         *outputs;
} Trial;

// After a failure the trial must still be freed.
int  TrialCreate(const Problem *problem, const Operands *real, Trial *trial);
void TrialFree(Trial *trial);

// The seconds for one run: the least among a few batches of runs.
int TrialTime(Trial *trial, Plan *plan, double *seconds);
