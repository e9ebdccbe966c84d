// Finds which fields of an operator share a gather or scatter, and which share a block of its matrix.
#pragma once

#include "core/field.h"

// Completes a list that has only its fields, whose sizes sum to a CeedInt. Its evaluations are numbered from
// `first_number` on. After a failure the list must still be freed.
int FieldListAnalyse(Ceed ceed, int first_number, FieldList *list);

// Frees the list's arrays, its fields included, and leaves it empty.
void FieldListFree(FieldList *list);
