// The fields of QFunction contexts, reached through an operator.
#pragma once

#include "interface/operator/operator.h"

// Frees the labels that a composite has given out.
void OperatorClearLabels(CeedOperator op);
