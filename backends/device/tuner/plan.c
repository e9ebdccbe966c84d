#include "backends/device/tuner/plan.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/runtime/device.h"
#include "backends/device/runtime/state.h"
#include "backends/device/tuner/record.h"
#include "backends/device/tuner/search.h"
#include "backends/device/tuner/sweep.h"
#include "backends/jit/cache_lock.h"
#include "core/analysis/index_map.h"
#include "core/memory.h"

typedef enum { ORIGIN_RULES, ORIGIN_CACHE, ORIGIN_SEARCH, ORIGIN_NO_SEARCH } Origin;

typedef struct {
  Plan      plan;
  Problem   problem;  // With a copy of the context's hint, since candidates are made later.
  void     *hint;
  Candidate chosen;
  Origin    origin;
  Digest    key;
} MeasuredPlan;

// Takes the recorded schedule, if there is one.
static int Recall(MeasuredPlan *plan) {
  const BackendState *state = StateOf(plan->plan.problem->ceed);
  Schedule            schedule;
  Candidate           recorded;

  if (state->sweeps_table || !RecordRead(&state->cache, plan->key, &schedule)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CandidateCreate(plan->plan.problem, schedule, &recorded));
  if (!recorded.plan) return CEED_ERROR_SUCCESS;
  PlanDestroy(plan->chosen.plan);
  plan->chosen = recorded;
  plan->origin = ORIGIN_CACHE;
  return CEED_ERROR_SUCCESS;
}

// Such an operator sets up point data, and is rarely applied twice.
static bool OnlyStoresPoints(const Problem *problem) {
  for (int i = 0; i < problem->out.num_fields; i++) {
    if (problem->out.fields[i].basis || RestrictionHasOffsets(problem->out.fields[i].rstr)) return false;
  }
  return true;
}

static int KeepProblem(MeasuredPlan *plan) {
  Problem *problem = &plan->problem;

  *problem           = *plan->plan.problem;
  plan->plan.problem = problem;
  if (!problem->context_hint) return CEED_ERROR_SUCCESS;
  CEED_CALL(AllocateAligned(problem->ceed, problem->context_size, 1, &plan->hint));
  problem->context_hint = memcpy(plan->hint, problem->context_hint, problem->context_size);
  return CEED_ERROR_SUCCESS;
}

static int Create(Plan *base, Text *objection) {
  MeasuredPlan  *plan    = (MeasuredPlan *)base;
  const Problem *problem = &plan->problem;

  CEED_CALL(KeepProblem(plan));
  if (problem->ceed->resource->is_deterministic) {
    TextAppend(objection, "the resource is deterministic, and another schedule might round differently");
  } else if (OnlyStoresPoints(problem)) {
    TextAppend(objection, "the operator only stores point data");
  } else {
    CEED_CALL(CandidateCreate(problem, StateOf(problem->ceed)->schedule, &plan->chosen));
    if (!plan->chosen.plan) TextAppend(objection, "only fused plans are tuned");
  }
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  base->overwrites   = plan->chosen.plan->overwrites;
  base->reads_packed = plan->chosen.plan->reads_packed;
  CEED_CALL(RecordKey(problem, &plan->key));
  return Recall(plan);
}

// The rules' plan serves if the search fails, as for want of memory. A device that has failed fails that plan's run
// too.
static void Search(MeasuredPlan *plan, const Operands *operands) {
  const Ceed             ceed    = plan->problem.ceed;
  const BackendState    *state   = StateOf(ceed);
  const CeedErrorHandler handler = SilenceErrors(ceed);
  Trial                  trial;

  plan->origin = ORIGIN_NO_SEARCH;
  if (!TrialCreate(&plan->problem, operands, &trial)) {
    if (state->sweeps_table) SweepConstants(&trial, &plan->chosen);
    else if (SearchHasTime(operands) && !SearchSchedules(&trial, &plan->chosen)) plan->origin = ORIGIN_SEARCH;
  }
  if (plan->origin == ORIGIN_SEARCH) RecordWrite(&state->cache, plan->key, &plan->chosen.schedule);
  TrialFree(&trial);
  ceed->error_handler = handler;
}

// Of several ranks one searches, and the others wait for its record. They then also leave a shared device to it.
static int Tune(MeasuredPlan *plan, const Operands *operands) {
  const Cache *cache = &StateOf(plan->plan.problem->ceed)->cache;

  CEED_CALL(DeviceWait(plan->plan.problem->ceed));
  const CacheLock lock = CacheLockOrWait(cache, plan->key);
  int             err  = Recall(plan);

  if (!err && plan->origin == ORIGIN_RULES) Search(plan, operands);
  CacheUnlock(cache, lock);
  return err;
}

// Timing needs real inputs, so the first run outside a capture compiles and allocates, unlike that of other plans.
static int Run(Plan *base, const Operands *operands) {
  MeasuredPlan *plan = (MeasuredPlan *)base;
  const Ceed    ceed = base->problem->ceed;

  if (plan->origin == ORIGIN_RULES && !StateOf(ceed)->device.only_compiles && !DeviceIsRecording(ceed)) {
    CEED_CALL(Tune(plan, operands));
  }
  return PlanRun(plan->chosen.plan, operands);
}

static void Describe(const Plan *base, Text *description) {
  static const char *const origins[] = {[ORIGIN_RULES]     = "by the rules, until the first apply",
                                        [ORIGIN_CACHE]     = "read from the cache",
                                        [ORIGIN_SEARCH]    = "timed here",
                                        [ORIGIN_NO_SEARCH] = "by the rules, for want of time or memory"};
  const MeasuredPlan      *plan      = (const MeasuredPlan *)base;

  TextAppend(description, "schedule, %s: ", origins[plan->origin]);
  ScheduleDescribe(&plan->chosen.schedule, description);
  TextAppend(description, "\n");
  PlanDescribe(plan->chosen.plan, description);
}

static void Clear(Plan *base) {
  PlanDestroy(((MeasuredPlan *)base)->chosen.plan);
  free(((MeasuredPlan *)base)->hint);
}

const Planner measured_planner = {"measured", sizeof(MeasuredPlan), Create, Run, Describe, Clear};
