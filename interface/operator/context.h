// The fields of QFunction contexts, reached through an operator.
#pragma once

#include "interface/operator/operator.h"

void OperatorClearLabels(CeedOperator op);
