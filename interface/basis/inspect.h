// Reading and printing what a basis holds.
#pragma once

#include "interface/basis/basis.h"

// Prints the basis, as CeedObjectView does.
int BasisView(CeedObject object, FILE *stream);
