// The getters that every kind of restriction has, its layouts and its view.
#pragma once

#include "interface/restriction/restriction.h"

// Prints the restriction, as CeedObjectView does.
int RestrictionView(CeedObject object, FILE *stream);
