// Asking a backend's planners for a plan, and keeping it for as long as it fits.
#include <stdlib.h>
#include <string.h>

#include "interface/operator/operator.h"
#include "interface/qfunction.h"

static void DropPlan(Solver *solver) {
  if (solver->plan) solver->planner->clear(solver->plan);
  free(solver->plan);
  solver->plan = NULL;
}

void LeafDropPlan(CeedOperator leaf, Action action) {
  DropPlan(&leaf->solvers[action]);
  TextFree(&leaf->solvers[action].refusals);
}

// Leaves the solver with a plan, or with one more refusal.
static int Ask(Solver *solver, const Planner *planner) {
  const Ceed ceed      = solver->problem.ceed;
  int        err       = CEED_ERROR_SUCCESS;
  Text       objection = {0};

  CEED_CALL(AllocateZeroed(ceed, 1, planner->plan_size, &solver->plan));
  solver->planner       = planner;
  solver->plan->problem = &solver->problem;
  // Planners stop once the objection is not empty, so its start must not be lost for want of memory.
  TextReserve(&objection, 1);
  CEED_TRY(TextCheck(ceed, &objection));
  CEED_TRY(planner->create(solver->plan, &objection));
  CEED_TRY(TextCheck(ceed, &objection));
  if (objection.length) TextAppend(&solver->refusals, "%s declined: %s\n", planner->name, objection.data);
  CEED_TRY(TextCheck(ceed, &solver->refusals));
done:
  if (err || objection.length) DropPlan(solver);
  TextFree(&objection);
  return err;
}

static int Replan(CeedOperator leaf, Action action, CeedElemRestriction jacobian, size_t context_size) {
  static const char *const purposes[] = {[ACTION_APPLY]       = "apply",
                                         [ACTION_JACOBIAN]    = "assemble the QFunction of",
                                         [ACTION_DIAGONAL]    = "assemble the diagonal of",
                                         [ACTION_POINT_BLOCK] = "assemble the point blocks of",
                                         [ACTION_MATRIX]      = "assemble the matrix of"};
  const Ceed               ceed       = CeedOf(leaf);
  Solver                  *solver     = &leaf->solvers[action];

  LeafDropPlan(leaf, action);
  solver->problem = (Problem){.ceed         = ceed,
                              .action       = action,
                              .qf           = leaf->qf,
                              .context_size = context_size,
                              .num_elem     = leaf->num_elem,
                              .num_points   = leaf->num_points,
                              .in           = leaf->sides[INPUTS].list,
                              .out          = leaf->sides[OUTPUTS].list,
                              .points       = leaf->points,
                              .jacobian     = jacobian};
  memcpy(solver->user_kernels, leaf->qf->user_kernels, sizeof solver->user_kernels);
  for (const Planner *const *next = ceed->backend->planners[action]; *next && !solver->plan; next++) {
    CEED_CALL(Ask(solver, *next));
  }
  CEED_REQUIRE(ceed, solver->plan, CEED_ERROR_UNSUPPORTED, "%s has no way to %s the operator \"%s\":\n%s",
               ceed->resource->name, purposes[action], OperatorName(leaf), TextString(&solver->refusals));
  if (!ceed->is_debug) return CEED_ERROR_SUCCESS;
  printf("To %s the operator \"%s\" on %s:\n", purposes[action], OperatorName(leaf), ceed->resource->name);
  return LeafPrintPlan(leaf, action, CEED_TAB_WIDTH, stdout);
}

int LeafPlan(CeedOperator leaf, Action action, CeedElemRestriction jacobian) {
  const Solver *solver       = &leaf->solvers[action];
  size_t        context_size = 0;

  if (ActionRunsQFunction(action, jacobian)) CEED_CALL(QFunctionPrepareContext(leaf->qf, &context_size));
  if (solver->plan && solver->problem.context_size == context_size && solver->problem.jacobian == jacobian &&
      !memcmp(solver->user_kernels, leaf->qf->user_kernels, sizeof solver->user_kernels)) {
    return CEED_ERROR_SUCCESS;
  }
  return Replan(leaf, action, jacobian, context_size);
}

// Leaves out empty lines.
static void PrintIndented(const char *text, int indent, FILE *stream) {
  while (*text) {
    const int length = (int)strcspn(text, "\n");

    if (length) fprintf(stream, "%*s%.*s\n", indent, "", length, text);
    text += length + (text[length] == '\n');
  }
}

int LeafPrintPlan(CeedOperator leaf, Action action, int indent, FILE *stream) {
  const Solver *solver      = &leaf->solvers[action];
  Text          description = {0};

  solver->planner->describe(solver->plan, &description);
  const int err = TextCheck(CeedOf(leaf), &description);

  if (!err) {
    fprintf(stream, "%*splan: %s\n", indent, "", solver->planner->name);
    PrintIndented(TextString(&description), indent + CEED_TAB_WIDTH, stream);
    PrintIndented(TextString(&solver->refusals), indent, stream);
  }
  TextFree(&description);
  return err;
}
