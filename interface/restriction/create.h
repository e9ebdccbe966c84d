// Checking the arguments of a restriction, and building it.
#pragma once

#include "interface/restriction/restriction.h"

// Checks everything in `spec`. After a failure, arrays given with CEED_OWN_POINTER are still the caller's.
int RestrictionCreate(Ceed ceed, const RestrictionSpec *spec, CeedElemRestriction *rstr);

// With backend strides, and an L-vector as long as the E-vector.
int RestrictionCreateBackendStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                    CeedElemRestriction *rstr);

// With the points of the at-points restriction `points`, whose array it shares, and `num_comp` components at each.
int RestrictionCreateAtSamePoints(CeedElemRestriction points, CeedInt num_comp, CeedElemRestriction *rstr);

int RestrictionCreateUnsigned(CeedElemRestriction rstr, CeedElemRestriction *copy);

int RestrictionCreateUnoriented(CeedElemRestriction rstr, CeedElemRestriction *copy);
