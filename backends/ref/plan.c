#include "backends/ref/plan.h"

#include <stdlib.h>
#include <string.h>

#include "backends/jit/host/function.h"
#include "backends/ref/assembly.h"
#include "backends/ref/restriction.h"
#include "core/atomic.h"
#include "core/memory.h"

// E^T B^T: adds the rows of an output to its vector.
static void StoreOutput(RefPlan *plan, const Operands *operands, const Field *field) {
  for (CeedInt c = 0; c < field->rstr->num_comp; c++) {
    memset(plan->nodes, 0, RestrictionElemSize(field->rstr, plan->elem) * sizeof *plan->nodes);
    RefIntegrateAdd(plan, field, c);
    RefScatterAdd(field->rstr, plan->elem, c, plan->nodes, 1, operands->outputs[field->vector].data, plan->is_shared);
  }
}

static int ApplyElement(RefPlan *plan, const Operands *operands) {
  const Problem *problem = plan->base.problem;

  for (int f = 0; f < problem->in.num_fields; f++) RefLoadInput(plan, operands, &problem->in.fields[f]);
  CEED_CALL(RefRunQFunction(plan, operands));
  for (int f = 0; f < problem->out.num_fields; f++) StoreOutput(plan, operands, &problem->out.fields[f]);
  return CEED_ERROR_SUCCESS;
}

static int Run(Plan *base, const Operands *operands) {
  RefPlan *plan = (RefPlan *)base;

  plan->is_shared = IsInParallelRegion();
  for (CeedInt e = 0; e < base->problem->num_elem; e++) {
    RefStartElement(plan, operands, e);
    CEED_CALL(base->problem->action == ACTION_APPLY ? ApplyElement(plan, operands)
                                                    : RefAssembleElement(plan, operands));
  }
  return CEED_ERROR_SUCCESS;
}

// Raises `num_nodes` and `work_size` to what the largest basis of the fields needs.
static void MeasureFields(const FieldList *list, CeedSize *num_nodes, CeedSize *work_size) {
  for (int f = 0; f < list->num_fields; f++) {
    CeedBasis basis = list->fields[f].basis;

    if (!basis) continue;
    *num_nodes = SizeMax(*num_nodes, basis->num_nodes);
    *work_size = SizeMax(*work_size, RefBasisWorkSize(basis));
  }
}

static int Create(Plan *base, Text *objection) {
  RefPlan       *plan       = (RefPlan *)base;
  const Problem *problem    = base->problem;
  Ceed           ceed       = problem->ceed;
  const CeedSize row_length = RoundUp(problem->num_points, problem->qf->vector_length);
  CeedSize       num_nodes = problem->num_points, work_size = 0;

  CEED_REQUIRE(ceed, row_length <= INT32_MAX, CEED_ERROR_DIMENSION,
               "%d points, padded to the vector length %d, make %td; that must fit in a CeedInt", problem->num_points,
               problem->qf->vector_length, row_length);
  if (!ReadsAssembledQFunction(problem)) CEED_CALL(PrepareHostFunction(problem->qf));
  base->is_slow = true;
  MeasureFields(&problem->in, &num_nodes, &work_size);
  MeasureFields(&problem->out, &num_nodes, &work_size);
  CEED_CALL(CEED_NEW(ceed, num_nodes, &plan->nodes));
  CEED_CALL(CEED_NEW(ceed, work_size, &plan->work));
  CEED_CALL(CEED_NEW(ceed, problem->in.num_fields, &plan->in));
  CEED_CALL(CEED_NEW(ceed, problem->out.num_fields, &plan->out));
  CEED_CALL(CEED_NEW(ceed, problem->in.size * row_length, &plan->in_rows));
  CEED_CALL(CEED_NEW(ceed, problem->out.size * row_length, &plan->out_rows));
  if (problem->points) CEED_CALL(CEED_NEW(ceed, problem->points->num_comp * row_length, &plan->coordinates));
  if (problem->action == ACTION_APPLY) return CEED_ERROR_SUCCESS;
  return CEED_NEW(ceed, SizeProduct(problem->in.active_size, problem->out.active_size * row_length),
                  &plan->assembled_qf);
}

static void Describe(const Plan *plan, Text *description) {
  TextAppend(description, "one element at a time, in plain loops\n");
  DescribeHostFunction(plan->problem->qf, description);
  if (plan->problem->ceed->resource->checks_memory)
    TextAppend(description, "checks that the QFunction writes every output, and keeps to its fields\n");
}

static void Clear(Plan *base) {
  RefPlan *plan = (RefPlan *)base;

  free(plan->coordinates);
  free(plan->in_rows);
  free(plan->out_rows);
  free(plan->assembled_qf);
  free(plan->in);
  free(plan->out);
  free(plan->nodes);
  free(plan->work);
}

const Planner ref_planner = {.name      = "reference",
                             .plan_size = sizeof(RefPlan),
                             .create    = Create,
                             .run       = Run,
                             .describe  = Describe,
                             .clear     = Clear};
