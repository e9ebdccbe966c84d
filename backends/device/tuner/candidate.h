// Plans that are made under other schedules than the Ceed's own.
#pragma once

#include "backends/device/schedule.h"
#include "core/plan.h"

// A plan, with the choices that made it.
typedef struct {
  Schedule schedule;
  Plan    *plan;     // NULL if the planners declined.
  double   seconds;  // Zero until it is timed.
} Candidate;

// Asks the fused planners, as PlanCreate does.
int CandidateCreate(const Problem *problem, Schedule schedule, Candidate *candidate);

// Whether two plans have one description. Neighbouring schedules often come to one configuration.
bool PlansAreAlike(const Plan *a, const Plan *b);
