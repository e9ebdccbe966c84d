// Printing an operator, and the plans by which it is applied.
#pragma once

#include "interface/operator/operator.h"

int OperatorView(CeedObject object, FILE *stream);
