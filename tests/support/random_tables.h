// Seeded matrices and permutations.
#pragma once

#include "support/test.h"

// Scaled so that it keeps the size of a random vector. In scratch memory.
CeedScalar *RandomMatrix(CeedInt num_rows, CeedInt num_columns);

// 0 to count - 1, in scratch memory.
CeedInt *Identity(CeedInt count);

// Moves a random choice of `num_chosen` values to the front.
void Shuffle(CeedInt count, CeedInt num_chosen, CeedInt *values);
