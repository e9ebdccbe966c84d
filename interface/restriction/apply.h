// Restrictions at work on vectors.
#pragma once

#include "interface/restriction/restriction.h"

// As CeedElemRestrictionApply, with all its checks.
int RestrictionApply(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedVector u, CeedVector v);

// Adds one to the host array `counts`, of `l_size` entries, for each E-vector entry that maps there.
void RestrictionCountUses(CeedElemRestriction rstr, CeedScalar *counts);

CeedSize RestrictionFlops(CeedElemRestriction rstr, CeedTransposeMode t_mode);
