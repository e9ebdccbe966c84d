// The getters of at-points restrictions.
#pragma once

#include "interface/restriction/restriction.h"

// Whether two at-points restrictions list the same points in each element.
bool RestrictionsSharePoints(CeedElemRestriction a, CeedElemRestriction b);

// Raises `code` unless `rstr` is at points.
int RestrictionCheckAtPoints(CeedElemRestriction rstr, int code);

// Raises an error unless `rstr` is at points and has an element `e`.
int RestrictionCheckPointsElement(CeedElemRestriction rstr, CeedInt e);
