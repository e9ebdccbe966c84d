// The fields of an operator, and the two ways in which they combine: into evaluations and into groups.
#pragma once

#include "core/basis.h"
#include "core/restriction.h"

// One argument of the QFunction, with the restriction E and the basis B that bring it from a vector to the points.
typedef struct {
  CeedInt             size;  // The number of values at a point.
  CeedEvalMode        mode;
  CeedElemRestriction rstr;   // NULL for WEIGHT.
  CeedBasis           basis;  // NULL for NONE.
  bool                is_active;
  int                 vector;  // The index of its vector among the operands of its side; -1 for WEIGHT.
  // FieldListAnalyse sets the rest.
  int     group;         // -1 for a passive field.
  CeedInt first;         // Where its values at a point start, among the values of all fields of its side.
  CeedInt first_active;  // Where its values start among the values of the active fields.
} Field;

// One vector as seen through one restriction and one basis. The fields that take its values and its derivative share
// one gather or scatter, and the contractions that they have in common.
typedef struct {
  const Field        *values, *derivative;  // Either may be NULL. Point data and weights use only `values`.
  CeedElemRestriction rstr;                 // NULL for weights.
  CeedBasis           basis;                // NULL for point data and weights, which have no nodes.
  int                 vector;
  int                 number;  // Unique among the operator's evaluations; those of the inputs come first.
} Evaluation;

// One of the values that a field has at a point for each component, such as the derivative along y.
typedef struct {
  const Field *field;
  CeedInt      index;  // Within the field.
} Direction;

// The active fields of one side that share a restriction and a basis. A pair of an input and an output group makes one
// block of the operator's matrix.
typedef struct {
  int                 number;
  const Field        *first_field;
  CeedElemRestriction rstr;
  CeedBasis           basis;
  Direction          *directions;  // The directions of each field in turn.
  int                 num_directions;
  // The directions of the basis's values, and of its derivative, that any field uses. Each mode counts once.
  int num_values, num_derivatives;
} Group;

// The inputs, or the outputs, of an operator.
typedef struct {
  Field *fields;
  int    num_fields;
  // FieldListAnalyse sets the rest.
  int         num_vectors;
  CeedInt     size, active_size;  // The summed sizes of all fields, and of the active ones.
  Evaluation *evaluations;        // Evaluations with a basis come first.
  int         num_evaluations, num_with_basis;
  Group      *groups;  // In the order of their first fields.
  int         num_groups;
} FieldList;

static inline CeedInt FieldNumComponents(const Field *field) { return field->rstr ? field->rstr->num_comp : 1; }
static inline CeedInt FieldNumDirections(const Field *field) { return field->size / FieldNumComponents(field); }

static inline bool FieldIsDerivative(const Field *field) {
  return field->mode == CEED_EVAL_GRAD || field->mode == CEED_EVAL_DIV || field->mode == CEED_EVAL_CURL;
}

// Either of the evaluation's fields, for what the two have in common.
static inline const Field *EvaluationField(const Evaluation *eval) {
  return eval->values ? eval->values : eval->derivative;
}

// The number of values that the evaluation has at a point.
static inline CeedInt EvaluationSize(const Evaluation *eval) {
  return (eval->values ? eval->values->size : 0) + (eval->derivative ? eval->derivative->size : 0);
}

// The position of a group's value among those of all active fields of its side.
static inline CeedInt GroupActiveEntry(const Group *group, int direction, CeedInt comp) {
  const Direction *d = &group->directions[direction];

  return d->field->first_active + d->index * group->rstr->num_comp + comp;
}
