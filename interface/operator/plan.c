#include "interface/operator/plan.h"

#include "interface/qfunction/apply.h"

void LeafDropPlan(CeedOperator leaf, Action action) {
  Solver *solver = &leaf->solvers[action];

  PlanDestroy(solver->plan);
  TextFree(&solver->refusals);
  ObjectRelease(solver->key.points);
  ObjectRelease(solver->key.jacobian);
  *solver = (Solver){0};
}

static int Replan(CeedOperator leaf, const Problem *problem) {
  static const char *const purposes[] = {[ACTION_APPLY]       = "apply",
                                         [ACTION_JACOBIAN]    = "assemble the QFunction of",
                                         [ACTION_DIAGONAL]    = "assemble the diagonal of",
                                         [ACTION_POINT_BLOCK] = "assemble the point blocks of",
                                         [ACTION_MATRIX]      = "assemble the matrix of"};
  const Ceed               ceed       = CeedOf(leaf);
  const Action             action     = problem->action;
  Solver                  *solver     = &leaf->solvers[action];

  LeafDropPlan(leaf, action);
  *solver = (Solver){.problem = *problem, .key = PlanKeyOf(problem)};
  ObjectRetain(solver->key.points);
  ObjectRetain(solver->key.jacobian);
  CEED_CALL(PlanCreate(&solver->problem, ceed->backend->planners[action], &solver->plan, &solver->refusals));
  CEED_REQUIRE(ceed, solver->plan, CEED_ERROR_UNSUPPORTED, "%s has no way to %s the operator \"%s\":\n%s",
               ceed->resource->name, purposes[action], OperatorName(leaf), TextString(&solver->refusals));
  if (!ceed->is_debug) return CEED_ERROR_SUCCESS;
  printf("To %s the operator \"%s\" on %s:\n", purposes[action], OperatorName(leaf), ceed->resource->name);
  return LeafPrintPlan(leaf, action, CEED_TAB_WIDTH, stdout);
}

int LeafPlan(CeedOperator leaf, Action action, CeedElemRestriction jacobian) {
  const Solver *solver  = &leaf->solvers[action];
  Problem       problem = {.ceed       = CeedOf(leaf),
                           .action     = action,
                           .qf         = leaf->qf,
                           .num_elem   = leaf->num_elem,
                           .num_points = leaf->num_points,
                           .in         = leaf->sides[INPUTS].list,
                           .out        = leaf->sides[OUTPUTS].list,
                           .points     = leaf->points,
                           .jacobian   = jacobian};

  if (!ReadsJacobian(&problem)) CEED_CALL(QFunctionPrepareContext(leaf->qf, &problem.context_size));
  const PlanKey key = PlanKeyOf(&problem);

  return solver->plan && PlanKeysEqual(&solver->key, &key) ? CEED_ERROR_SUCCESS : Replan(leaf, &problem);
}

int LeafPrintPlan(CeedOperator leaf, Action action, int indent, FILE *stream) {
  const Solver *solver      = &leaf->solvers[action];
  Text          description = {0}, indented = {0};

  PlanDescribe(solver->plan, &description);
  TextAppendIndented(&indented, TextString(&description), indent);
  TextAppendIndented(&indented, TextString(&solver->refusals), indent);
  indented.has_failed |= description.has_failed;
  const int err = TextCheck(CeedOf(leaf), &indented);

  if (!err) fputs(TextString(&indented), stream);
  TextFree(&description);
  TextFree(&indented);
  return err;
}
