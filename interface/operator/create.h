// Creating, counting and destroying operators.
#pragma once

#include "interface/operator/operator.h"

int OperatorCreate(Ceed ceed, CeedQFunction qf, bool is_at_points, CeedOperator *op);
