#include "interface/operator/field.h"

#include <stdlib.h>
#include <string.h>

#include "interface/basis/basis.h"
#include "interface/restriction/points.h"
#include "interface/restriction/restriction.h"

static bool IsPoints(CeedElemRestriction rstr) { return IsObject(rstr) && rstr->type == CEED_RESTRICTION_POINTS; }

// The number of points in an element that a field implies, or zero.
static CeedInt PointsOf(CeedOperatorField field) {
  if (IsObject(field->basis)) return field->basis->num_points;
  return IsObject(field->rstr) ? field->rstr->elem_size : 0;
}

static int NumFields(CeedOperator op) { return op->sides[INPUTS].num_fields + op->sides[OUTPUTS].num_fields; }

// Field `n`, counting through the inputs and then the outputs.
static CeedOperatorField NthField(CeedOperator op, int n) {
  const int num_inputs = op->sides[INPUTS].num_fields;

  return n < num_inputs ? op->sides[INPUTS].fields[n] : op->sides[OUTPUTS].fields[n - num_inputs];
}

CeedOperatorField OperatorFindField(CeedOperator op, const char *name) {
  for (int n = 0; n < NumFields(op); n++) {
    if (!strcmp(NthField(op, n)->declared->name, name)) return NthField(op, n);
  }
  return NULL;
}

// Finds the QFunction's field of this name and its side, or returns NULL.
static CeedQFunctionField FindDeclaration(CeedQFunction qf, const char *name, SideIndex *side) {
  for (CeedInt n = 0; n < qf->num_inputs + qf->num_outputs; n++) {
    CeedQFunctionField declared = n < qf->num_inputs ? qf->inputs[n] : qf->outputs[n - qf->num_inputs];

    *side = n < qf->num_inputs ? INPUTS : OUTPUTS;
    if (!strcmp(declared->name, name)) return declared;
  }
  return NULL;
}

// Whether `other` has been set, and stays as it is when `field` is set.
static bool IsOther(CeedOperatorField other, CeedOperatorField field) {
  return other->vec && other->declared != field->declared;
}

static int CheckElementCount(CeedOperator op, const char *name, CeedOperatorField field) {
  for (int n = 0; n < NumFields(op) && IsObject(field->rstr); n++) {
    CeedOperatorField other = NthField(op, n);

    if (!IsOther(other, field) || !IsObject(other->rstr)) continue;
    CEED_REQUIRE(CeedOf(op), field->rstr->num_elem == other->rstr->num_elem, CEED_ERROR_DIMENSION,
                 "Field \"%s\" has %d elements and field \"%s\" has %d; they must agree", name, field->rstr->num_elem,
                 other->declared->name, other->rstr->num_elem);
  }
  return CEED_ERROR_SUCCESS;
}

int OperatorCheckSamePoints(CeedOperator op, CeedElemRestriction points, CeedOperatorField field) {
  for (int n = 0; n < NumFields(op); n++) {
    CeedOperatorField other = NthField(op, n);

    if (!IsPoints(other->rstr) || (field && !IsOther(other, field))) continue;
    CEED_REQUIRE(CeedOf(op), RestrictionsSharePoints(points, other->rstr), CEED_ERROR_INCOMPATIBLE,
                 "The restriction has other points than that of field \"%s\"; their offsets must be equal",
                 other->declared->name);
  }
  return CEED_ERROR_SUCCESS;
}

static int CheckPointsField(CeedOperator op, const char *name, CeedOperatorField field) {
  const Ceed ceed = CeedOf(op);

  CEED_REQUIRE(ceed, op->is_at_points, CEED_ERROR_UNSUPPORTED,
               "Field \"%s\" has a restriction at points; that needs an operator from CeedOperatorCreateAtPoints",
               name);
  CEED_REQUIRE(ceed, !IsObject(field->basis), CEED_ERROR_UNSUPPORTED,
               "Field \"%s\" has a restriction at points and a basis; it must have CEED_BASIS_NONE", name);
  CEED_REQUIRE(ceed, !op->points || RestrictionsSharePoints(field->rstr, op->points), CEED_ERROR_INCOMPATIBLE,
               "Field \"%s\" has other points than the operator; their offsets must be equal", name);
  return OperatorCheckSamePoints(op, field->rstr, field);
}

static int CheckPointCount(CeedOperator op, const char *name, CeedOperatorField field) {
  for (int n = 0; n < NumFields(op) && PointsOf(field); n++) {
    CeedOperatorField other = NthField(op, n);

    CEED_REQUIRE(CeedOf(op), !IsOther(other, field) || PointsOf(other) == PointsOf(field), CEED_ERROR_DIMENSION,
                 "Field \"%s\" has %d points in an element and field \"%s\" has %d; they must agree", name,
                 PointsOf(field), other->declared->name, PointsOf(other));
  }
  return CEED_ERROR_SUCCESS;
}

// Checks a field's restriction and basis against each other, and against its declaration in the QFunction.
static int CheckShape(CeedOperatorField field) {
  const Ceed          ceed  = field->ceed;
  const char         *name  = field->declared->name;
  const CeedEvalMode  mode  = field->declared->mode;
  CeedElemRestriction rstr  = field->rstr;
  CeedBasis           basis = field->basis;

  CEED_REQUIRE(ceed, IsObject(rstr) == (mode != CEED_EVAL_WEIGHT), CEED_ERROR_INCOMPATIBLE,
               "Field \"%s\" has the mode '%s'; CEED_ELEMRESTRICTION_NONE goes with CEED_EVAL_WEIGHT, and only with it",
               name, CeedEvalModes[mode]);
  CEED_REQUIRE(ceed, IsObject(basis) == (mode != CEED_EVAL_NONE), CEED_ERROR_INCOMPATIBLE,
               "Field \"%s\" has the mode '%s'; CEED_BASIS_NONE goes with CEED_EVAL_NONE, and only with it", name,
               CeedEvalModes[mode]);
  if (mode == CEED_EVAL_WEIGHT) return CEED_ERROR_SUCCESS;
  if (IsObject(basis)) {
    CEED_REQUIRE(ceed, rstr->num_comp == basis->num_comp, CEED_ERROR_DIMENSION,
                 "Field \"%s\" has a restriction of %d components and a basis of %d; they must agree", name,
                 rstr->num_comp, basis->num_comp);
    CEED_REQUIRE(ceed, rstr->elem_size == basis->num_nodes, CEED_ERROR_DIMENSION,
                 "Field \"%s\" has a restriction of %d nodes in an element and a basis of %d; they must agree", name,
                 rstr->elem_size, basis->num_nodes);
    CEED_REQUIRE(ceed, BasisHasMode(basis, mode), CEED_ERROR_INCOMPATIBLE,
                 "Field \"%s\" has the mode '%s', which a basis in an %s lacks", name, CeedEvalModes[mode],
                 CeedFESpaces[basis->space]);
  }
  const CeedInt num_directions = IsObject(basis) ? BasisNumDirections(basis, mode) : 1;

  CEED_REQUIRE(ceed, field->declared->size == (CeedSize)rstr->num_comp * num_directions, CEED_ERROR_DIMENSION,
               "Field \"%s\" has size %d; it must be that of %d components with %d values each", name,
               field->declared->size, rstr->num_comp, num_directions);
  return CEED_ERROR_SUCCESS;
}

static int CheckActiveLength(const Side *side, CeedOperatorField field) {
  for (int i = 0; i < side->num_fields && FieldIsActive(field); i++) {
    CeedOperatorField other = side->fields[i];

    if (!IsOther(other, field) || !FieldIsActive(other)) continue;
    CEED_REQUIRE(field->ceed, field->rstr->l_size == other->rstr->l_size, CEED_ERROR_INCOMPATIBLE,
                 "The active fields \"%s\" and \"%s\" have L-vector sizes %td and %td; they must agree",
                 field->declared->name, other->declared->name, field->rstr->l_size, other->rstr->l_size);
  }
  return CEED_ERROR_SUCCESS;
}

static int CheckField(CeedOperator op, const char *name, SideIndex side, CeedOperatorField field) {
  const Ceed ceed = CeedOf(op);

  CEED_CALL(RequireUsable(ceed, field->rstr, "rstr"));
  CEED_CALL(RequireUsable(ceed, field->basis, "basis"));
  CEED_CALL(RequireUsableVector(ceed, field->vec, "vec"));
  CEED_CALL(CheckElementCount(op, name, field));
  if (IsPoints(field->rstr)) CEED_CALL(CheckPointsField(op, name, field));
  if (!op->is_at_points) CEED_CALL(CheckPointCount(op, name, field));
  CEED_REQUIRE(ceed, field->declared, CEED_ERROR_INCOMPLETE, "The QFunction has no field \"%s\"", name);
  CEED_CALL(CheckShape(field));
  if (op->is_at_points && IsObject(field->basis) && IsObject(field->rstr)) {
    CEED_CALL(BasisRequireEvaluableAtPoints(field->basis));
  }
  return CheckActiveLength(&op->sides[side], field);
}

static void ReleaseBindings(CeedOperatorField field) {
  ObjectRelease(field->rstr);
  ObjectRelease(field->basis);
  ObjectRelease(field->vec);
}

void OperatorClearFields(CeedOperator op) {
  for (Side *side = op->sides; side < op->sides + NUM_SIDES; side++) {
    for (int i = 0; i < side->num_fields; i++) {
      ReleaseBindings(side->fields[i]);
      free(side->fields[i]);
    }
    free(side->fields);
    side->fields     = NULL;
    side->num_fields = 0;
  }
}

static int CreateSide(Ceed ceed, CeedInt num_fields, const CeedQFunctionField *declared, Side *side) {
  CEED_CALL(CEED_NEW(ceed, num_fields, &side->fields));
  for (int i = 0; i < num_fields; i++) {
    CEED_CALL(CEED_NEW(ceed, 1, &side->fields[i]));
    *side->fields[side->num_fields++] = (struct CeedOperatorField_private){.declared = declared[i], .ceed = ceed};
  }
  return CEED_ERROR_SUCCESS;
}

// Makes an unset field for each of the QFunction's, and makes the QFunction immutable.
static int CreateFields(CeedOperator op) {
  int err = CEED_ERROR_SUCCESS;

  CEED_TRY(CreateSide(CeedOf(op), op->qf->num_inputs, op->qf->inputs, &op->sides[INPUTS]));
  CEED_TRY(CreateSide(CeedOf(op), op->qf->num_outputs, op->qf->outputs, &op->sides[OUTPUTS]));
  op->qf->is_immutable = true;
done:
  if (err) OperatorClearFields(op);
  return err;
}

int OperatorSetField(CeedOperator op, const char *name, CeedElemRestriction rstr, CeedBasis basis, CeedVector vec) {
  SideIndex                        side  = INPUTS;
  struct CeedOperatorField_private fresh = {FindDeclaration(op->qf, name, &side), CeedOf(op), rstr, basis, vec};

  CEED_CALL(CheckField(op, name, side, &fresh));
  if (!NumFields(op)) CEED_CALL(CreateFields(op));
  CeedOperatorField field = OperatorFindField(op, name);

  ObjectRetain(rstr);
  ObjectRetain(basis);
  ObjectRetain(vec);
  ReleaseBindings(field);
  *field = fresh;
  if (IsObject(rstr)) op->num_elem = rstr->num_elem;
  if (!op->is_at_points) op->num_points = PointsOf(field);
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetField(CeedOperator op, const char *field_name, CeedElemRestriction rstr, CeedBasis basis,
                         CeedVector vec) {
  CEED_ENTER(op);
  const Ceed ceed = CeedOf(op);

  CEED_REQUIRE(ceed, !op->is_composite, CEED_ERROR_INCOMPATIBLE, "op is a composite; only its terms have fields");
  CEED_REQUIRE(ceed, !op->is_ready, CEED_ERROR_MAJOR, "op has been found ready; its fields can no longer change");
  CEED_REQUIRE_POINTER(ceed, field_name);
  CEED_REQUIRE_POINTER(ceed, rstr);
  CEED_REQUIRE_POINTER(ceed, basis);
  CEED_REQUIRE_POINTER(ceed, vec);
  return OperatorSetField(op, field_name, rstr, basis, vec);
}

static int CheckFieldAtPoints(CeedOperatorField field, CeedElemRestriction points) {
  const char         *name = field->declared->name;
  CeedElemRestriction rstr = field->rstr;

  CEED_REQUIRE(field->ceed, rstr->num_elem == points->num_elem, CEED_ERROR_DIMENSION,
               "Field \"%s\" has %d elements and the points have %d; they must agree", name, rstr->num_elem,
               points->num_elem);
  if (IsObject(field->basis)) {
    CEED_REQUIRE(field->ceed, field->basis->dim == points->num_comp, CEED_ERROR_DIMENSION,
                 "Field \"%s\" has a basis of dimension %d and the points have %d coordinates; they must agree", name,
                 field->basis->dim, points->num_comp);
  } else if (!IsPoints(rstr) && rstr->num_elem) {
    CEED_REQUIRE(field->ceed, points->min_points == rstr->elem_size && points->max_points == rstr->elem_size,
                 CEED_ERROR_INCOMPATIBLE,
                 "Field \"%s\" has %d values in each element, but elements have %d to %d points; it needs a "
                 "restriction at points",
                 name, rstr->elem_size, points->min_points, points->max_points);
  }
  return CEED_ERROR_SUCCESS;
}

int OperatorCheckPoints(CeedOperator op, CeedElemRestriction points) {
  for (int n = 0; n < NumFields(op); n++) {
    if (IsObject(NthField(op, n)->rstr)) CEED_CALL(CheckFieldAtPoints(NthField(op, n), points));
  }
  return CEED_ERROR_SUCCESS;
}
