#include "backends/device/tuner/plan.h"

#include "backends/device/runtime/device.h"
#include "backends/device/runtime/state.h"
#include "backends/device/tuner/record.h"
#include "backends/device/tuner/search.h"
#include "backends/device/tuner/sweep.h"
#include "backends/jit/cache_lock.h"
#include "core/analysis/index_map.h"

typedef enum { ORIGIN_RULES, ORIGIN_CACHE, ORIGIN_SEARCH } Origin;

typedef struct {
  Plan      plan;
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

static int Create(Plan *base, Text *objection) {
  MeasuredPlan  *plan    = (MeasuredPlan *)base;
  const Problem *problem = base->problem;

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

static int Search(MeasuredPlan *plan, const Operands *operands) {
  const BackendState *state = StateOf(plan->plan.problem->ceed);
  Trial               trial;
  int                 err;

  CEED_TRY(TrialCreate(plan->plan.problem, operands, &trial));
  CEED_TRY(state->sweeps_table ? SweepConstants(&trial, &plan->chosen) : SearchSchedules(&trial, &plan->chosen));
  if (!state->sweeps_table) RecordWrite(&state->cache, plan->key, &plan->chosen.schedule);
  plan->origin = ORIGIN_SEARCH;
done:
  TrialFree(&trial);
  return err;
}

// Of several ranks one searches, and the others wait for its record. They then also leave a shared device to it.
static int Tune(MeasuredPlan *plan, const Operands *operands) {
  const Cache *cache = &StateOf(plan->plan.problem->ceed)->cache;

  CEED_CALL(DeviceWait(plan->plan.problem->ceed));
  const CacheLock lock = CacheLockOrWait(cache, plan->key);
  int             err  = Recall(plan);

  if (!err && plan->origin == ORIGIN_RULES) err = Search(plan, operands);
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
  static const char *const origins[] = {[ORIGIN_RULES]  = "by the rules, until the first apply",
                                        [ORIGIN_CACHE]  = "read from the cache",
                                        [ORIGIN_SEARCH] = "timed here"};
  const MeasuredPlan      *plan      = (const MeasuredPlan *)base;

  TextAppend(description, "schedule, %s: ", origins[plan->origin]);
  ScheduleDescribe(&plan->chosen.schedule, description);
  TextAppend(description, "\n");
  PlanDescribe(plan->chosen.plan, description);
}

static void Clear(Plan *base) { PlanDestroy(((MeasuredPlan *)base)->chosen.plan); }

const Planner measured_planner = {"measured", sizeof(MeasuredPlan), Create, Run, Describe, Clear};
