#include "interface/operator/inspect.h"

#include "interface/operator/field.h"
#include "interface/operator/ready.h"

int CeedOperatorIsComposite(CeedOperator op, bool *is_composite) {
  CEED_ENTER(op);
  CEED_RETURN_VALUE(op, is_composite, op->is_composite);
}

int CeedOperatorIsAtPoints(CeedOperator op, bool *is_at_points) {
  CEED_ENTER(op);
  CEED_RETURN_VALUE(op, is_at_points, op->is_at_points);
}

int CeedOperatorIsImmutable(CeedOperator op, bool *is_immutable) {
  CEED_ENTER(op);
  CEED_RETURN_VALUE(op, is_immutable, op->is_ready || op->composite.checked);
}

int CeedOperatorIsSetupDone(CeedOperator op, bool *is_setup_done) {
  CEED_ENTER(op);
  CEED_RETURN_VALUE(op, is_setup_done, op->is_setup_done);
}

int CeedOperatorGetNumElements(CeedOperator op, CeedInt *num_elem) {
  CEED_ENTER(op);
  CEED_REQUIRE_SINGLE(op);
  CEED_RETURN_VALUE(op, num_elem, op->num_elem);
}

int CeedOperatorGetNumQuadraturePoints(CeedOperator op, CeedInt *num_qpts) {
  CEED_ENTER(op);
  CEED_REQUIRE_SINGLE(op);
  CEED_RETURN_VALUE(op, num_qpts, op->is_at_points ? 0 : op->num_points);
}

static CeedInt CountSetFields(const Side *side) {
  CeedInt count = 0;

  for (int i = 0; i < side->num_fields; i++) count += side->fields[i]->vec != NULL;
  return count;
}

int CeedOperatorGetNumArgs(CeedOperator op, CeedInt *num_args) {
  CEED_ENTER(op);
  CEED_REQUIRE_SINGLE(op);
  CEED_RETURN_VALUE(op, num_args, CountSetFields(&op->sides[INPUTS]) + CountSetFields(&op->sides[OUTPUTS]));
}

int CeedOperatorGetQFunction(CeedOperator op, CeedQFunction *qf) {
  CEED_ENTER(op);
  CEED_REQUIRE_SINGLE(op);
  CEED_RETURN_VALUE(op, qf, ObjectRetain(op->qf));
}

int CeedOperatorAtPointsGetPoints(CeedOperator op, CeedElemRestriction *rstr_points, CeedVector *point_coords) {
  CEED_ENTER(op);
  CEED_REQUIRE(CeedOf(op), op->is_at_points, CEED_ERROR_MINOR,
               "op has no points; it must be from CeedOperatorCreateAtPoints");
  CEED_CALL(OperatorMakeReady(op));
  CEED_OFFER(rstr_points, ObjectRetain(op->points));
  CEED_OFFER(point_coords, ObjectRetain(op->coordinates));
  return CEED_ERROR_SUCCESS;
}

static bool HasTensorBases(const FieldList *list) {
  for (int i = 0; i < list->num_fields; i++) {
    if (list->fields[i].basis && !list->fields[i].basis->is_tensor) return false;
  }
  return true;
}

int CeedOperatorHasTensorBases(CeedOperator op, bool *has_tensor_bases) {
  CEED_ENTER(op);
  CEED_CALL(RequireReadySingle(op));
  CEED_RETURN_VALUE(op, has_tensor_bases,
                    HasTensorBases(&op->sides[INPUTS].list) && HasTensorBases(&op->sides[OUTPUTS].list));
}

int CeedOperatorGetFields(CeedOperator op, CeedInt *num_input_fields, CeedOperatorField **input_fields,
                          CeedInt *num_output_fields, CeedOperatorField **output_fields) {
  CEED_ENTER(op);
  CEED_CALL(RequireReadySingle(op));
  CEED_OFFER(num_input_fields, op->sides[INPUTS].num_fields);
  CEED_OFFER(input_fields, op->sides[INPUTS].fields);
  CEED_OFFER(num_output_fields, op->sides[OUTPUTS].num_fields);
  CEED_OFFER(output_fields, op->sides[OUTPUTS].fields);
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorGetFieldByName(CeedOperator op, const char *field_name, CeedOperatorField *op_field) {
  CEED_ENTER(op);
  CEED_REQUIRE_POINTER(CeedOf(op), field_name);
  CEED_CALL(RequireReadySingle(op));
  CEED_RETURN_VALUE(op, op_field, OperatorFindField(op, field_name));
}

int TermActiveField(CeedOperator term, SideIndex index, FieldPart shared, CeedOperatorField *first) {
  const Side *side = &term->sides[index];

  *first = NULL;
  for (int i = 0; i < side->num_fields; i++) {
    CeedOperatorField field = side->fields[i];

    if (!FieldIsActive(field)) continue;
    if (!*first) *first = field;
    CEED_REQUIRE(CeedOf(term), shared == PART_BASIS ? field->basis == (*first)->basis : field->rstr == (*first)->rstr,
                 CEED_ERROR_MINOR, "The active %ss \"%s\" and \"%s\" have different %s; they must share one",
                 SideName(index), (*first)->declared->name, field->declared->name,
                 shared == PART_BASIS ? "bases" : "restrictions");
  }
  CEED_REQUIRE(CeedOf(term), *first, CEED_ERROR_INCOMPLETE, "The operator \"%s\" has no active %s; it needs one",
               OperatorName(term), SideName(index));
  return CEED_ERROR_SUCCESS;
}

// Finds an active field on each side whose `result` is not NULL.
static int FindActiveFields(CeedOperator op, FieldPart shared, const void *input_result, const void *output_result,
                            CeedOperatorField fields[NUM_SIDES]) {
  CEED_CALL(RequireReadySingle(op));
  if (input_result) CEED_CALL(TermActiveField(op, INPUTS, shared, &fields[INPUTS]));
  if (output_result) CEED_CALL(TermActiveField(op, OUTPUTS, shared, &fields[OUTPUTS]));
  return CEED_ERROR_SUCCESS;
}

static int GetActiveBases(CeedOperator op, CeedBasis *input, CeedBasis *output) {
  CeedOperatorField fields[NUM_SIDES] = {0};

  CEED_CALL(FindActiveFields(op, PART_BASIS, input, output, fields));
  CEED_OFFER(input, ObjectRetain(fields[INPUTS]->basis));
  CEED_OFFER(output, ObjectRetain(fields[OUTPUTS]->basis));
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorGetActiveBasis(CeedOperator op, CeedBasis *active_basis) {
  CEED_ENTER(op);
  return GetActiveBases(op, active_basis, NULL);
}

int CeedOperatorGetActiveBases(CeedOperator op, CeedBasis *active_input_basis, CeedBasis *active_output_basis) {
  CEED_ENTER(op);
  return GetActiveBases(op, active_input_basis, active_output_basis);
}

static int GetActiveRestrictions(CeedOperator op, CeedElemRestriction *input, CeedElemRestriction *output) {
  CeedOperatorField fields[NUM_SIDES] = {0};

  CEED_CALL(FindActiveFields(op, PART_RESTRICTION, input, output, fields));
  CEED_OFFER(input, ObjectRetain(fields[INPUTS]->rstr));
  CEED_OFFER(output, ObjectRetain(fields[OUTPUTS]->rstr));
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorGetActiveElemRestriction(CeedOperator op, CeedElemRestriction *active_rstr) {
  CEED_ENTER(op);
  return GetActiveRestrictions(op, active_rstr, NULL);
}

int CeedOperatorGetActiveElemRestrictions(CeedOperator op, CeedElemRestriction *active_input_rstr,
                                          CeedElemRestriction *active_output_rstr) {
  CEED_ENTER(op);
  return GetActiveRestrictions(op, active_input_rstr, active_output_rstr);
}

int CeedOperatorFieldGetData(CeedOperatorField op_field, const char **field_name, CeedElemRestriction *rstr,
                             CeedBasis *basis, CeedVector *vec) {
  CEED_ENTER_PART(op_field);
  CEED_OFFER(field_name, op_field->declared->name);
  CEED_OFFER(rstr, ObjectRetain(op_field->rstr));
  CEED_OFFER(basis, ObjectRetain(op_field->basis));
  CEED_OFFER(vec, ObjectRetain(op_field->vec));
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorFieldGetName(CeedOperatorField op_field, const char **field_name) {
  CEED_ENTER_PART(op_field);
  CEED_RETURN_THROUGH(op_field->ceed, field_name, op_field->declared->name);
}

int CeedOperatorFieldGetElemRestriction(CeedOperatorField op_field, CeedElemRestriction *rstr) {
  CEED_ENTER_PART(op_field);
  CEED_RETURN_THROUGH(op_field->ceed, rstr, ObjectRetain(op_field->rstr));
}

int CeedOperatorFieldGetBasis(CeedOperatorField op_field, CeedBasis *basis) {
  CEED_ENTER_PART(op_field);
  CEED_RETURN_THROUGH(op_field->ceed, basis, ObjectRetain(op_field->basis));
}

int CeedOperatorFieldGetVector(CeedOperatorField op_field, CeedVector *vec) {
  CEED_ENTER_PART(op_field);
  CEED_RETURN_THROUGH(op_field->ceed, vec, ObjectRetain(op_field->vec));
}
