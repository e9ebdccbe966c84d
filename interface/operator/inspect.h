// Getters of operators and their fields.
#pragma once

#include "interface/operator/operator.h"

// The part of a field that all active fields of a side must share.
typedef enum { PART_BASIS, PART_RESTRICTION } FieldPart;

// Finds the first active field of a side. There must be one, and all others must have the same handle for `shared`.
int TermActiveField(CeedOperator term, SideIndex index, FieldPart shared, CeedOperatorField *first);
