// Creating, counting and destroying operators.
#pragma once

#include "interface/operator/operator.h"

// Makes a single operator with no fields set. The caller has checked `qf`.
int OperatorCreate(Ceed ceed, CeedQFunction qf, bool is_at_points, CeedOperator *op);

// Makes a composite with no sub-operators.
int CompositeCreate(Ceed ceed, CeedOperator *op);
