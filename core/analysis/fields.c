#include "core/analysis/fields.h"

#include <stdlib.h>

#include "core/memory.h"

static void PlaceFields(FieldList *list) {
  for (Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    field->first        = list->size;
    field->first_active = list->active_size;
    list->size += field->size;
    if (field->is_active) list->active_size += field->size;
    if (field->vector >= list->num_vectors) list->num_vectors = field->vector + 1;
  }
}

static bool HasNodes(const Field *field) { return field->rstr && field->basis; }

static const Field **SlotFor(Evaluation *eval, const Field *field) {
  return FieldIsDerivative(field) ? &eval->derivative : &eval->values;
}

// The evaluation that `field` can join, which is added if there is none.
static Evaluation *EvaluationFor(FieldList *list, const Field *field, int first_number) {
  Evaluation *eval = list->evaluations, *end = eval + list->num_evaluations;

  for (; eval < end && HasNodes(field); eval++) {
    const bool is_same = eval->vector == field->vector && eval->rstr == field->rstr && eval->basis == field->basis;

    if (is_same && !*SlotFor(eval, field)) return eval;
  }
  *end = (Evaluation){.rstr   = field->rstr,
                      .basis  = HasNodes(field) ? field->basis : NULL,
                      .vector = field->vector,
                      .number = first_number + list->num_evaluations++};
  return end;
}

static void AddEvaluations(FieldList *list, bool with_nodes, int first_number) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    if (HasNodes(field) == with_nodes) *SlotFor(EvaluationFor(list, field, first_number), field) = field;
  }
}

// The group of an active field, which is added if it is new.
static Group *GroupFor(FieldList *list, const Field *field) {
  Group *group = list->groups, *end = group + list->num_groups;

  while (group < end && (group->rstr != field->rstr || group->basis != field->basis)) group++;
  if (group == end) {
    *group = (Group){.number = list->num_groups++, .first_field = field, .rstr = field->rstr, .basis = field->basis};
  }
  return group;
}

static int JoinGroup(Ceed ceed, FieldList *list, Field *field) {
  Group        *group = GroupFor(list, field);
  const CeedInt count = FieldNumDirections(field);

  CEED_CALL(CEED_RESIZE(ceed, group->num_directions + count, &group->directions));
  for (CeedInt d = 0; d < count; d++) group->directions[group->num_directions++] = (Direction){field, d};
  *(FieldIsDerivative(field) ? &group->num_derivatives : &group->num_values) = count;
  field->group                                                               = group->number;
  return CEED_ERROR_SUCCESS;
}

int FieldListAnalyse(Ceed ceed, int first_number, FieldList *list) {
  CEED_CALL(CEED_NEW(ceed, list->num_fields, &list->evaluations));
  CEED_CALL(CEED_NEW(ceed, list->num_fields, &list->groups));
  PlaceFields(list);
  AddEvaluations(list, true, first_number);
  list->num_with_basis = list->num_evaluations;
  AddEvaluations(list, false, first_number);
  for (Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    field->group = -1;
    if (field->is_active) CEED_CALL(JoinGroup(ceed, list, field));
  }
  return CEED_ERROR_SUCCESS;
}

void FieldListFree(FieldList *list) {
  for (int g = 0; g < list->num_groups; g++) free(list->groups[g].directions);
  free(list->groups);
  free(list->evaluations);
  free(list->fields);
  *list = (FieldList){0};
}
