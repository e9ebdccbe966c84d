#include "backends/device/tuner/candidate.h"

#include <string.h>

#include "backends/device/fused/dense/plan.h"
#include "backends/device/fused/kronecker/plan.h"
#include "backends/device/fused/points/plan.h"
#include "backends/device/fused/tensor/plan.h"
#include "backends/device/runtime/state.h"

static const Planner *const fused_planners[] = {&fused_tensor_planner, &fused_kronecker_planner, &fused_dense_planner,
                                                &fused_points_planner, NULL};

int CandidateCreate(const Problem *problem, Schedule schedule, Candidate *candidate) {
  BackendState  *state    = StateOf(problem->ceed);
  const Schedule usual    = state->schedule;
  Text           refusals = {0};

  *candidate = (Candidate){0};
  memset(schedule.is_made, 0, sizeof schedule.is_made);
  state->schedule = schedule;
  const int err   = PlanCreate(problem, fused_planners, &candidate->plan, &refusals);

  candidate->schedule = state->schedule;
  state->schedule     = usual;
  TextFree(&refusals);
  return err;
}

bool PlansAreAlike(const Plan *a, const Plan *b) {
  Text texts[2] = {{0}, {0}};

  PlanDescribe(a, &texts[0]);
  PlanDescribe(b, &texts[1]);
  const bool are_alike = !strcmp(TextString(&texts[0]), TextString(&texts[1]));

  TextFree(&texts[0]);
  TextFree(&texts[1]);
  return are_alike;
}
