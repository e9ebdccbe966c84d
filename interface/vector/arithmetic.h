// Arithmetic on vectors. No user code runs meanwhile, so the locks are checked but not taken, and a vector may be
// both an input and the output.
#pragma once

#include "interface/vector/vector.h"

// These updates of a whole vector check its lock, and its data where they read it.
int VectorFill(CeedVector vec, CeedScalar value);

int VectorReciprocal(CeedVector vec);
