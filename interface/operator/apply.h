// Applying an operator. After the first call, this path neither allocates nor waits for a device, except to pack point
// data that has changed.
#pragma once

#include "interface/operator/operator.h"

// The body of CeedOperatorApply.
int OperatorApply(CeedOperator op, CeedVector in, CeedVector out);
