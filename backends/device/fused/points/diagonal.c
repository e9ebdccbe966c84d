#include "backends/device/fused/points/diagonal.h"

#include <stdlib.h>

#include "core/analysis/couplings.h"

static int CheckGroups(const Problem *problem, Text *objection) {
  const Group *in = problem->in.groups, *out = problem->out.groups;
  Couplings    couplings;

  if (problem->assembled_qf) {
    TextAppend(objection, "the assembled QFunction is stored");
  } else if (problem->in.num_groups != 1 || problem->out.num_groups != 1 || in->rstr != out->rstr || !in->basis ||
             in->basis != out->basis) {
    TextAppend(objection, "the active fields do not all have one restriction and basis");
  } else if (in->rstr->orientation != ORIENTATION_NONE) {
    TextAppend(objection, "the active restriction is oriented");
  } else if (problem->action == ACTION_POINT_BLOCK &&
             (problem->ceed->resource->is_deterministic || !RestrictionHasOffsets(in->rstr))) {
    TextAppend(objection, "point blocks need offsets and atomic sums");
  }
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CouplingsFind(problem->action, in->rstr, in->rstr, &couplings));
  free(couplings.list);
  if (couplings.count || !couplings.is_aligned) TextAppend(objection, "an element lists an unknown in two places");
  return CEED_ERROR_SUCCESS;
}

static void AddActiveModes(const FieldList *list, Evaluation *result) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    if (field->is_active) *(FieldIsDerivative(field) ? &result->derivative : &result->values) = field;
  }
}

int DiagonalFieldsCreate(DiagonalFields *fields, FusedPlan *plan, Text *objection) {
  const Problem   *problem = plan->plan.problem;
  const FieldList *in      = &problem->in;
  Evaluation      *passive;

  CEED_CALL(CheckGroups(problem, objection));
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(problem->ceed, in->num_evaluations, &passive));
  fields->in                 = *in;
  fields->in.evaluations     = passive;
  fields->in.num_evaluations = fields->in.num_with_basis = 0;
  for (const Evaluation *eval = in->evaluations; eval < in->evaluations + in->num_evaluations; eval++) {
    if (EvaluationField(eval)->is_active) continue;
    *passive          = *eval;
    passive++->number = fields->in.num_evaluations++;
    fields->in.num_with_basis += eval->basis != NULL;
  }
  fields->result =
      (Evaluation){.rstr = in->groups->rstr, .basis = in->groups->basis, .number = fields->in.num_evaluations};
  AddActiveModes(in, &fields->result);
  AddActiveModes(&problem->out, &fields->result);
  fields->out                 = problem->out;
  fields->out.evaluations     = &fields->result;
  fields->out.num_evaluations = fields->out.num_with_basis = 1;
  plan->in                                                 = &fields->in;
  plan->out                                                = &fields->out;
  return CEED_ERROR_SUCCESS;
}

void DiagonalFieldsClear(DiagonalFields *fields) { free(fields->in.evaluations); }
