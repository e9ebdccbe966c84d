// A diagonal, or point blocks, at points as the fields of an apply: the passive inputs, and one output to the result.
#pragma once

#include "backends/device/fused/plan.h"

// The lists borrow the problem's fields and groups, but have evaluations of their own.
typedef struct {
  FieldList  in, out;
  Evaluation result;
} DiagonalFields;

// Fills in zeroed `fields`, and makes them the plan's. It declines all but one space of unknowns with plain nodes.
int  DiagonalFieldsCreate(DiagonalFields *fields, FusedPlan *plan, Text *objection);
void DiagonalFieldsClear(DiagonalFields *fields);
