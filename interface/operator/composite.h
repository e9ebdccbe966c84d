// Composite operators: adding sub-operators, and finding them again.
#pragma once

#include "interface/operator/operator.h"

// The body of CeedOperatorCompositeAddSub, for a composite and an operator that it can use.
int CompositeAddSub(CeedOperator composite_op, CeedOperator sub_op);
