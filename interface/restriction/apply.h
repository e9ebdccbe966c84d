// Applying a restriction to vectors, and its multiplicity and flop estimate.
#pragma once

#include "interface/restriction/restriction.h"

// The body of CeedElemRestrictionApply, with all its checks.
int RestrictionApply(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedVector u, CeedVector v);

CeedSize RestrictionFlops(CeedElemRestriction rstr, CeedTransposeMode t_mode);
