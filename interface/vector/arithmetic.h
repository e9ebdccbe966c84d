// Arithmetic on vectors. No user code runs during it, so it checks the locks without taking them, and a vector may be
// both an input and the output.
#pragma once

#include "interface/vector/vector.h"

// Arithmetic on whole vectors. It checks locks and data, but not lengths: the first vector sets the count.
int VectorFill(CeedVector vec, CeedScalar value);

int VectorAssign(CeedVector to, CeedVector from);  // Also between any two contexts.

int VectorReciprocal(CeedVector vec);
