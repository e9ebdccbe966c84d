#include "core/plan.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

void PlanDestroy(Plan *plan) {
  if (plan) plan->planner->clear(plan);
  free(plan);
}

// Asks one planner, which either sets `*plan` or adds a line to `refusals`.
static int Ask(const Planner *planner, const Problem *problem, Plan **plan, Text *refusals) {
  const Ceed ceed      = problem->ceed;
  int        err       = CEED_ERROR_SUCCESS;
  Text       objection = {0};
  Plan      *fresh;

  CEED_CALL(AllocateZeroed(ceed, 1, planner->plan_size, &fresh));
  *fresh = (Plan){.problem = problem, .planner = planner};
  // Planners stop once the objection is not empty, so its start must not be lost for want of memory.
  TextReserve(&objection, 1);
  CEED_TRY(TextCheck(ceed, &objection));
  CEED_TRY(planner->create(fresh, &objection));
  CEED_TRY(TextCheck(ceed, &objection));
  if (HasDeclined(&objection)) TextAppend(refusals, "%s declined: %s\n", planner->name, objection.data);
  CEED_TRY(TextCheck(ceed, refusals));
done:
  if (err || HasDeclined(&objection)) PlanDestroy(fresh);
  else *plan = fresh;
  TextFree(&objection);
  return err;
}

int PlanCreate(const Problem *problem, const Planner *const *planners, Plan **plan, Text *refusals) {
  for (*plan = NULL; *planners && !*plan; planners++) CEED_CALL(Ask(*planners, problem, plan, refusals));
  return CEED_ERROR_SUCCESS;
}

void PlanDescribe(const Plan *plan, Text *description) {
  Text lines = {0};

  plan->planner->describe(plan, &lines);
  TextAppend(description, "plan: %s\n", plan->planner->name);
  TextAppendIndented(description, TextString(&lines), CEED_TAB_WIDTH);
  description->has_failed |= lines.has_failed;
  TextFree(&lines);
}

PlanKey PlanKeyOf(const Problem *problem) {
  PlanKey key = {.context_size = problem->context_size,
                 .points       = problem->points,
                 .assembled_qf = problem->assembled_qf,
                 .formats      = problem->formats,
                 .num_formats  = problem->formats ? problem->in.num_evaluations : 0};

  if (problem->qf) memcpy(key.user_kernels, problem->qf->user_kernels, sizeof key.user_kernels);
  return key;
}

bool PlanKeysEqual(const PlanKey *a, const PlanKey *b) {
  if (a->num_formats != b->num_formats) return false;
  for (int i = 0; i < a->num_formats; i++) {
    if (!FormatsEqual(a->formats[i], b->formats[i])) return false;
  }
  return a->context_size == b->context_size && a->points == b->points && a->assembled_qf == b->assembled_qf &&
         !memcmp(a->user_kernels, b->user_kernels, sizeof a->user_kernels);
}
