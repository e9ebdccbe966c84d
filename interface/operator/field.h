// Binding fields to an operator, and the rules that fields and points must obey.
#pragma once

#include "interface/operator/operator.h"

int OperatorSetField(CeedOperator op, const char *name, CeedElemRestriction rstr, CeedBasis basis, CeedVector vec);

void OperatorClearFields(CeedOperator op);

// The field of this name; NULL if the QFunction has no such field, or no field has been set.
CeedOperatorField OperatorFindField(CeedOperator op, const char *name);

// Checks that the sizes of `points` agree with every field of the operator.
int OperatorCheckPoints(CeedOperator op, CeedElemRestriction points);

// Raises an error unless `points` matches the points restriction of each field but `field`, which may be NULL.
int OperatorCheckSamePoints(CeedOperator op, CeedElemRestriction points, CeedOperatorField field);
