// Terms whose QFunctions run a residual's source on the dual numbers of jit-source/derivative/.
#pragma once

#include "interface/operator/operator.h"

// Each takes a ready term, and gives one with only its active outputs. The caller releases `*result`, also after a
// failure.

// The derivative at `state`, along the active input.
int TermCreateTangents(CeedOperator residual, CeedVector state, CeedOperator *result);

// The values, which should be the residual's own.
int TermCreateValues(CeedOperator residual, CeedOperator *result);
