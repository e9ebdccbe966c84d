// The groups of an operator's active fields, for callers who assemble by themselves.
#pragma once

#include "interface/operator/operator.h"

void TermDropAssemblyData(CeedOperator term);
