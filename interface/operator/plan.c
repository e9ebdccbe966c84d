#include "interface/operator/plan.h"

#include <stdlib.h>
#include <string.h>

#include "interface/operator/point_data.h"
#include "interface/operator/profile.h"
#include "interface/qfunction/apply.h"

static void Drop(CachedPlan *cached) {
  PlanDestroy(cached->plan);
  TextFree(&cached->refusals);
  ObjectRelease(cached->key.points);
  ObjectRelease(cached->key.assembled_qf);
  free(cached->problem);
  *cached = (CachedPlan){0};
}

void TermDropPlan(CeedOperator term, Action action) {
  Drop(&term->plans[action]);
  for (int i = 0; action == ACTION_APPLY && i < NUM_SPARE_PLANS; i++) Drop(&term->spare_plans[i]);
}

// Fills in an empty `cached`, but for its plan.
static int KeepProblem(const Problem *problem, CachedPlan *cached) {
  const size_t format_bytes = PlanKeyOf(problem).num_formats * sizeof *problem->formats;

  CEED_CALL(AllocateZeroed(problem->ceed, 1, sizeof *problem + format_bytes, &cached->problem));
  *cached->problem = *problem;
  if (problem->formats) cached->problem->formats = memcpy(cached->problem + 1, problem->formats, format_bytes);
  cached->key = PlanKeyOf(cached->problem);
  ObjectRetain(cached->key.points);
  ObjectRetain(cached->key.assembled_qf);
  return CEED_ERROR_SUCCESS;
}

static int Replan(CeedOperator term, const Problem *problem) {
  static const char *const purposes[] = {[ACTION_APPLY]       = "apply",
                                         [ACTION_QFUNCTION]   = "assemble the QFunction of",
                                         [ACTION_DIAGONAL]    = "assemble the diagonal of",
                                         [ACTION_POINT_BLOCK] = "assemble the point blocks of",
                                         [ACTION_MATRIX]      = "assemble the matrix of"};
  const Ceed               ceed       = CeedOf(term);
  const Action             action     = problem->action;
  CachedPlan              *cached     = &term->plans[action];
  Timer                    timer;

  Drop(cached);
  CEED_CALL(KeepProblem(problem, cached));
  TimerStart(&timer, ceed, (EventKey){EVENT_SETUP, "Planning", "", 0});
  CEED_CALL(TimerStop(&timer,
                      PlanCreate(cached->problem, ceed->backend->planners[action], &cached->plan, &cached->refusals)));
  CEED_REQUIRE(ceed, cached->plan, CEED_ERROR_UNSUPPORTED, "%s has no way to %s the operator \"%s\":\n%s",
               ceed->resource->name, purposes[action], OperatorName(term), TextString(&cached->refusals));
  if (problem->formats && !cached->plan->reads_packed) {
    TermStopPacking(term);
    cached->key.num_formats = 0;
  }
  WarnOfSlowPlan(term, action);
  if (!ceed->is_debug) return CEED_ERROR_SUCCESS;
  printf("To %s the operator \"%s\" on %s:\n", purposes[action], OperatorName(term), ceed->resource->name);
  return TermPrintPlan(term, action, CEED_TAB_WIDTH, stdout);
}

static bool Fits(const CachedPlan *cached, const PlanKey *key) {
  return cached->plan && PlanKeysEqual(&cached->key, key);
}

static bool DiffersOnlyInFormats(PlanKey a, PlanKey b) {
  a.num_formats = b.num_formats = 0;
  return PlanKeysEqual(&a, &b);
}

// Makes the apply's plan the first spare one. Its place goes to the spare that fits `key`, or else to the oldest.
static void SwapForSpare(CeedOperator term, const PlanKey *key) {
  CachedPlan *spares = term->spare_plans;
  int         i      = 0;

  while (i < NUM_SPARE_PLANS - 1 && !Fits(&spares[i], key)) i++;
  const CachedPlan chosen = spares[i];

  memmove(spares + 1, spares, i * sizeof *spares);
  spares[0]                 = term->plans[ACTION_APPLY];
  term->plans[ACTION_APPLY] = chosen;
}

int TermPlan(CeedOperator term, Action action, CeedElemRestriction assembled_qf) {
  const CachedPlan *cached  = &term->plans[action];
  Problem           problem = {.ceed         = CeedOf(term),
                               .action       = action,
                               .qf           = term->qf,
                               .num_elem     = term->num_elem,
                               .num_points   = term->num_points,
                               .in           = term->sides[INPUTS].list,
                               .out          = term->sides[OUTPUTS].list,
                               .points       = term->points,
                               .assembled_qf = assembled_qf};

  if (action == ACTION_APPLY) problem.formats = TermFormats(term), problem.weights = term->packing.weights;
  if (!ReadsAssembledQFunction(&problem)) CEED_CALL(QFunctionPrepareContext(term->qf, &problem.context_size));
  if (problem.context_size) problem.context_hint = QFunctionContextOnHost(term->qf);
  const PlanKey key = PlanKeyOf(&problem);

  if (Fits(cached, &key)) return CEED_ERROR_SUCCESS;
  if (cached->plan && DiffersOnlyInFormats(cached->key, key)) SwapForSpare(term, &key);
  else TermDropPlan(term, action);
  return Fits(cached, &key) ? CEED_ERROR_SUCCESS : Replan(term, &problem);
}

int OperatorPlanApply(const ApplyVectors *vectors, bool has_overlaps) {
  for (int i = 0; i < vectors->op->num_terms; i++) {
    CeedOperator term = vectors->op->terms[i];

    if (TermIsEmpty(term)) continue;
    CEED_CALL(TermPack(term, vectors, has_overlaps));
    CEED_CALL(TermPlan(term, ACTION_APPLY, NULL));
  }
  return CEED_ERROR_SUCCESS;
}

int TermPrintPlan(CeedOperator term, Action action, int indent, FILE *stream) {
  const CachedPlan *cached      = &term->plans[action];
  Text              description = {0}, indented = {0};

  PlanDescribe(cached->plan, &description);
  if (action == ACTION_APPLY) TermDescribePacking(term, &description);
  TextAppendIndented(&indented, TextString(&description), indent);
  TextAppendIndented(&indented, TextString(&cached->refusals), indent);
  indented.has_failed |= description.has_failed;
  const int err = TextCheck(CeedOf(term), &indented);

  if (!err) fputs(TextString(&indented), stream);
  TextFree(&description);
  TextFree(&indented);
  return err;
}
