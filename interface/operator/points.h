// Giving an operator its points, at the start or when they move.
#pragma once

#include "interface/operator/operator.h"

int OperatorSetPoints(CeedOperator op, CeedElemRestriction points, CeedVector coordinates);
