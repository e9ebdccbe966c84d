#include "backends/ref/assembly.h"

#include <string.h>

#include "backends/ref/restriction.h"
#include "core/atomic.h"

// One component of a group of active fields, which `field` represents.
typedef struct {
  const Field *field;
  CeedInt      comp;
} Component;

static bool IsInGroup(const Field *field, Component component) {
  return field->is_active && field->group == component.field->group;
}

static CeedScalar *AssembledRow(const RefPlan *plan, CeedSize a, CeedSize b) {
  return &plan->assembled_qf[(a * plan->base.problem->out.active_size + b) * plan->row_length];
}

// Sets active input `a` to one and the others to zero. The active outputs are then row `a` of D.
static int ProbeInput(RefPlan *plan, const Operands *operands, CeedInt a) {
  const Problem *problem = plan->base.problem;

  for (int f = 0; f < problem->in.num_fields; f++) {
    const Field *field = &problem->in.fields[f];
    CeedScalar  *rows  = FieldRow(plan, plan->in_rows, field, 0, 0);

    for (CeedSize k = 0; field->is_active && k < field->size; k++) {
      for (CeedInt q = 0; q < plan->points.count; q++) rows[k * plan->row_length + q] = field->first_active + k == a;
    }
  }
  CEED_CALL(RefRunQFunction(plan, operands));
  for (int f = 0; f < problem->out.num_fields; f++) {
    const Field *field = &problem->out.fields[f];

    if (!field->is_active) continue;
    memcpy(AssembledRow(plan, a, field->first_active), FieldRow(plan, plan->out_rows, field, 0, 0),
           sizeof(CeedScalar) * field->size * plan->row_length);
  }
  return CEED_ERROR_SUCCESS;
}

static int ProbeQFunction(RefPlan *plan, const Operands *operands) {
  const FieldList *in = &plan->base.problem->in;

  for (int f = 0; f < in->num_fields; f++) {
    if (!in->fields[f].is_active) RefLoadInput(plan, operands, &in->fields[f]);
  }
  for (CeedInt a = 0; a < in->active_size; a++) CEED_CALL(ProbeInput(plan, operands, a));
  return CEED_ERROR_SUCCESS;
}

static void LoadAssembled(RefPlan *plan, const CeedScalar *stored) {
  CeedElemRestriction layout = plan->base.problem->assembled_qf;

  for (CeedInt k = 0; k < layout->num_comp; k++) RefGather(layout, plan->elem, k, stored, AssembledRow(plan, 0, k), 1);
}

static void StoreAssembled(const RefPlan *plan, CeedScalar *stored) {
  CeedElemRestriction layout = plan->base.problem->assembled_qf;

  for (CeedInt k = 0; k < layout->num_comp; k++) {
    const CeedScalar *row = AssembledRow(plan, 0, k);

    for (CeedInt q = 0; q < plan->points.count; q++) stored[RestrictionIndex(layout, plan->elem, k, q)] = row[q];
  }
}

// Applies row `a` of D to `input`, the values of active input `a`, and adds the result to the active outputs' rows.
static void AddResponse(RefPlan *plan, CeedInt a, const CeedScalar *input) {
  const FieldList *out = &plan->base.problem->out;

  for (int f = 0; f < out->num_fields; f++) {
    const Field *field = &out->fields[f];
    CeedScalar  *rows  = FieldRow(plan, plan->out_rows, field, 0, 0);

    for (CeedSize k = 0; field->is_active && k < field->size; k++) {
      const CeedScalar *slope = AssembledRow(plan, a, field->first_active + k);

      for (CeedInt q = 0; q < plan->points.count; q++) rows[k * plan->row_length + q] += slope[q] * input[q];
    }
  }
}

// Applies D B_in T_in to the unit vector of node `j`, giving the rows of the outputs.
static void RespondToNode(RefPlan *plan, Component in, CeedInt j) {
  const Problem      *problem = plan->base.problem;
  CeedElemRestriction rstr    = in.field->rstr;

  for (CeedInt n = 0; n < RestrictionElemSize(rstr, plan->elem); n++)
    plan->nodes[n] = RestrictionCoefficient(rstr, plan->elem, n, j);
  memset(plan->out_rows, 0, sizeof(CeedScalar) * problem->out.size * plan->row_length);
  for (int f = 0; f < problem->in.num_fields; f++) {
    const Field *field = &problem->in.fields[f];

    if (!IsInGroup(field, in)) continue;
    RefEvaluate(plan, field, in.comp);
    for (CeedInt d = 0; d < FieldNumDirections(field); d++) {
      AddResponse(plan, field->first_active + d * rstr->num_comp + in.comp,
                  FieldRow(plan, plan->in_rows, field, d, in.comp));
    }
  }
}

// Applies B_out^T to the rows of the outputs, giving `plan->nodes`.
static void IntegrateResponse(RefPlan *plan, Component out) {
  const FieldList *list = &plan->base.problem->out;

  memset(plan->nodes, 0, RestrictionElemSize(out.field->rstr, plan->elem) * sizeof *plan->nodes);
  for (int f = 0; f < list->num_fields; f++) {
    if (IsInGroup(&list->fields[f], out)) RefIntegrateAdd(plan, &list->fields[f], out.comp);
  }
}

// The number of an element's unknowns in the groups before `group`.
static CeedSize UnknownsBefore(const FieldList *list, int group) {
  CeedSize count = 0;

  for (int g = 0; g < group; g++) count += (CeedSize)list->groups[g].rstr->num_comp * list->groups[g].rstr->elem_size;
  return count;
}

// Where the current element's [output node][input node] matrix for two components starts, in coordinate form.
static CeedSize MatrixStart(const RefPlan *plan, Component in, Component out) {
  const Problem      *problem = plan->base.problem;
  CeedElemRestriction columns = in.field->rstr, rows = out.field->rstr;
  const CeedSize      in_earlier_pairs =
      UnknownsBefore(&problem->in, in.field->group) * UnknownsBefore(&problem->out, problem->out.num_groups) +
      UnknownsBefore(&problem->out, out.field->group) * columns->num_comp * columns->elem_size;
  const CeedSize block = ((CeedSize)plan->elem * columns->num_comp + in.comp) * rows->num_comp + out.comp;

  return problem->num_elem * in_earlier_pairs + block * rows->elem_size * columns->elem_size;
}

// Applies T_out^T to `plan->nodes`, which makes it part of column `j`, and keeps the entries that the action asks for.
static void KeepColumn(const RefPlan *plan, const Operands *operands, Component in, CeedInt j, Component out) {
  const Action        action  = plan->base.problem->action;
  const CeedInt       e       = plan->elem;
  const CeedSize      start   = action == ACTION_MATRIX ? operands->result_offset + MatrixStart(plan, in, out) : 0;
  CeedElemRestriction columns = in.field->rstr, rows = out.field->rstr;
  CeedScalar         *result = operands->result.data;

  for (CeedInt i = 0; i < RestrictionElemSize(rows, e); i++) {
    const CeedScalar entry = RefUnorient(rows, e, i, plan->nodes, 1);

    if (action == ACTION_MATRIX) {
      result[start + (CeedSize)i * columns->elem_size + j] = entry;
    } else if (action == ACTION_DIAGONAL) {
      const CeedSize row = RestrictionIndex(rows, e, out.comp, i);

      if (row == RestrictionIndex(columns, e, in.comp, j)) AddTo(&result[row], entry, plan->is_shared);
    } else if (RestrictionIndex(rows, e, 0, i) == RestrictionIndex(columns, e, 0, j)) {
      CeedScalar *block = &result[RestrictionPointBlockStart(rows, e, i)];

      AddTo(&block[(CeedSize)out.comp * rows->num_comp + in.comp], entry, plan->is_shared);
    }
  }
}

static void AssembleColumn(RefPlan *plan, const Operands *operands, Component in, CeedInt j) {
  const FieldList *list = &plan->base.problem->out;

  RespondToNode(plan, in, j);
  for (int group = 0; group < list->num_groups; group++) {
    for (Component out = {list->groups[group].first_field, 0}; out.comp < out.field->rstr->num_comp; out.comp++) {
      IntegrateResponse(plan, out);
      KeepColumn(plan, operands, in, j, out);
    }
  }
}

int RefAssembleElement(RefPlan *plan, const Operands *operands) {
  const Problem *problem = plan->base.problem;

  if (ReadsAssembledQFunction(problem)) LoadAssembled(plan, operands->assembled_qf);
  else CEED_CALL(ProbeQFunction(plan, operands));
  if (problem->action == ACTION_QFUNCTION) {
    StoreAssembled(plan, operands->result.data);
    return CEED_ERROR_SUCCESS;
  }
  for (int group = 0; group < problem->in.num_groups; group++) {
    for (Component in = {problem->in.groups[group].first_field, 0}; in.comp < in.field->rstr->num_comp; in.comp++) {
      for (CeedInt j = 0; j < RestrictionElemSize(in.field->rstr, plan->elem); j++)
        AssembleColumn(plan, operands, in, j);
    }
  }
  return CEED_ERROR_SUCCESS;
}
