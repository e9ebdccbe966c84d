// The state of the reference plan, and the steps that take one element through arrays that hold just that element.
#pragma once

#include "backends/ref/basis.h"

typedef struct {
  Plan base;
  bool is_shared;  // Other threads may be adding to the outputs of this run.

  // The current element. The QFunction's arrays have a row of `row_length` for each value at a point: the element's
  // points, and then copies of the last one up to a multiple of the vector length.
  CeedInt       elem, row_length;
  ElementPoints points;
  CeedScalar   *coordinates, *in_rows, *out_rows;
  CeedScalar   *assembled_qf;  // In assembly, the rows of D: [active input][active output].

  const CeedScalar **in;  // The first row of each field.
  CeedScalar       **out;
  CeedScalar        *nodes;  // One component of one field.
  CeedScalar        *work;
} RefPlan;

// The row for direction `d` of component `c` of a field. `rows` is `in_rows` or `out_rows`, as the field's side is.
static inline CeedScalar *FieldRow(const RefPlan *plan, CeedScalar *rows, const Field *field, CeedInt d, CeedInt c) {
  return &rows[((CeedSize)field->first + d * FieldNumComponents(field) + c) * plan->row_length];
}

// Makes `e` the current element, and gathers its coordinates if the operator is at points.
void RefStartElement(RefPlan *plan, const Operands *operands, CeedInt e);

// B E: fills the rows of an input from its vector, or with the weights.
void RefLoadInput(RefPlan *plan, const Operands *operands, const Field *field);

// B: fills an input's rows for component `c` from `plan->nodes`.
void RefEvaluate(RefPlan *plan, const Field *field, CeedInt c);

// B^T: adds an output's rows for component `c` to `plan->nodes`.
void RefIntegrateAdd(RefPlan *plan, const Field *field, CeedInt c);

// Runs the QFunction from the rows of the inputs to the rows of the outputs.
int RefRunQFunction(RefPlan *plan, const Operands *operands);
