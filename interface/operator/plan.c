#include "interface/operator/plan.h"

#include "interface/qfunction/apply.h"

void TermDropPlan(CeedOperator term, Action action) {
  CachedPlan *cached = &term->plans[action];

  PlanDestroy(cached->plan);
  TextFree(&cached->refusals);
  ObjectRelease(cached->key.points);
  ObjectRelease(cached->key.assembled_qf);
  *cached = (CachedPlan){0};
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

  TermDropPlan(term, action);
  *cached = (CachedPlan){.problem = *problem, .key = PlanKeyOf(problem)};
  ObjectRetain(cached->key.points);
  ObjectRetain(cached->key.assembled_qf);
  CEED_CALL(PlanCreate(&cached->problem, ceed->backend->planners[action], &cached->plan, &cached->refusals));
  CEED_REQUIRE(ceed, cached->plan, CEED_ERROR_UNSUPPORTED, "%s has no way to %s the operator \"%s\":\n%s",
               ceed->resource->name, purposes[action], OperatorName(term), TextString(&cached->refusals));
  if (!ceed->is_debug) return CEED_ERROR_SUCCESS;
  printf("To %s the operator \"%s\" on %s:\n", purposes[action], OperatorName(term), ceed->resource->name);
  return TermPrintPlan(term, action, CEED_TAB_WIDTH, stdout);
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

  if (!ReadsAssembledQFunction(&problem)) CEED_CALL(QFunctionPrepareContext(term->qf, &problem.context_size));
  if (problem.context_size) problem.context_hint = QFunctionContextOnHost(term->qf);
  const PlanKey key = PlanKeyOf(&problem);

  return cached->plan && PlanKeysEqual(&cached->key, &key) ? CEED_ERROR_SUCCESS : Replan(term, &problem);
}

int TermPrintPlan(CeedOperator term, Action action, int indent, FILE *stream) {
  const CachedPlan *cached      = &term->plans[action];
  Text              description = {0}, indented = {0};

  PlanDescribe(cached->plan, &description);
  TextAppendIndented(&indented, TextString(&description), indent);
  TextAppendIndented(&indented, TextString(&cached->refusals), indent);
  indented.has_failed |= description.has_failed;
  const int err = TextCheck(CeedOf(term), &indented);

  if (!err) fputs(TextString(&indented), stream);
  TextFree(&description);
  TextFree(&indented);
  return err;
}
