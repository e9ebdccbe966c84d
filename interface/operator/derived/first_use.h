// The check that comes before a Jacobian is first used: on dual numbers, the source must give the residual's values.
// That catches what no compiler can, such as a file that has changed since the program was built.
#pragma once

#include "interface/operator/operator.h"

// Attaches the check to the QFunction of a Jacobian, which its coarse levels share and its transposes descend from.
int ScheduleFirstUseCheck(CeedQFunction jacobian, CeedOperator residual, CeedVector state);

// Raises an error if the term comes from a Jacobian that fails its check, or whose context has changed its size.
// No vector of the residual may be locked for writing.
int TermCheckDerivative(CeedOperator term);
