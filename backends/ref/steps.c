#include "backends/ref/steps.h"

#include <string.h>

#include "backends/ref/qfunction.h"
#include "backends/ref/restriction.h"
#include "core/memory.h"

void RefStartElement(RefPlan *plan, const Operands *operands, CeedInt e) {
  const Problem *problem = plan->base.problem;

  plan->elem   = e;
  plan->points = (ElementPoints){problem->num_points, NULL};
  if (problem->points) {
    plan->points = (ElementPoints){RestrictionElemSize(problem->points, e), plan->coordinates};
    for (CeedInt axis = 0; axis < problem->points->num_comp; axis++) {
      RefGather(problem->points, e, axis, operands->coordinates,
                &plan->coordinates[(CeedSize)axis * plan->points.count], 1);
    }
  }
  plan->row_length = (CeedInt)RoundUp(plan->points.count, problem->qf->vector_length);
}

void RefEvaluate(RefPlan *plan, const Field *field, CeedInt c) {
  const size_t row_bytes = plan->points.count * sizeof(CeedScalar);

  for (CeedInt d = 0; d < FieldNumDirections(field); d++) {
    CeedScalar *row = FieldRow(plan, plan->in_rows, field, d, c);

    if (field->basis) {
      memset(row, 0, row_bytes);
      RefBasisAdd(field->basis, field->mode, d, CEED_NOTRANSPOSE, plan->points, plan->nodes, row, plan->work);
    } else {
      memcpy(row, plan->nodes, row_bytes);
    }
  }
}

void RefIntegrateAdd(RefPlan *plan, const Field *field, CeedInt c) {
  for (CeedInt d = 0; d < FieldNumDirections(field); d++) {
    const CeedScalar *row = FieldRow(plan, plan->out_rows, field, d, c);

    if (field->basis) {
      RefBasisAdd(field->basis, field->mode, d, CEED_TRANSPOSE, plan->points, row, plan->nodes, plan->work);
    } else {
      for (CeedInt q = 0; q < plan->points.count; q++) plan->nodes[q] += row[q];
    }
  }
}

void RefLoadInput(RefPlan *plan, const Operands *operands, const Field *field) {
  if (field->mode == CEED_EVAL_WEIGHT) {
    CeedScalar *row = FieldRow(plan, plan->in_rows, field, 0, 0);

    for (CeedInt q = 0; q < plan->points.count; q++)
      row[q] = plan->points.coordinates ? 1 : RefBasisWeight(field->basis, q);
    return;
  }
  for (CeedInt c = 0; c < field->rstr->num_comp; c++) {
    RefGather(field->rstr, plan->elem, c, operands->inputs[field->vector], plan->nodes, 1);
    RefEvaluate(plan, field, c);
  }
}

int RefRunQFunction(RefPlan *plan, const Operands *operands) {
  const Problem *problem = plan->base.problem;

  if (!plan->points.count) return CEED_ERROR_SUCCESS;
  for (CeedSize k = 0; k < problem->in.size; k++) {
    CeedScalar *row = &plan->in_rows[k * plan->row_length];

    for (CeedInt q = plan->points.count; q < plan->row_length; q++) row[q] = row[q - 1];
  }
  for (int f = 0; f < problem->in.num_fields; f++)
    plan->in[f] = FieldRow(plan, plan->in_rows, &problem->in.fields[f], 0, 0);
  for (int f = 0; f < problem->out.num_fields; f++)
    plan->out[f] = FieldRow(plan, plan->out_rows, &problem->out.fields[f], 0, 0);
  return RefCallQFunction(problem->ceed, &(CallSite){operands->name, plan->elem}, problem->qf, operands->context,
                          plan->row_length, plan->in, plan->out);
}
