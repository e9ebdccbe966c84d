// Assembly by definition: column j of an element's matrix is T_out^T B_out^T D B_in T_in applied to unit vector j. The
// diagonal and the point blocks keep the entries whose row and column coincide, so they are exact for any restriction.
#pragma once

#include "backends/ref/steps.h"

// Computes the current element's contribution to any action but ACTION_APPLY.
int RefAssembleElement(RefPlan *plan, const Operands *operands);
