// What operators tell the profile, and the warning of a slow plan.
#pragma once

#include "core/profile/timer.h"
#include "interface/operator/operator.h"

void OperatorStartTimer(CeedOperator op, Action action, Timer *timer);

// Precedes each run of a term's plan. `timer` starts only if the term runs as a part of another operator.
void TermStartTimer(CeedOperator term, Action action, Timer *timer);

// Follows the making of a plan.
void WarnOfSlowPlan(CeedOperator term, Action action);
