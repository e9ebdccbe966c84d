// Steps that add one block's contribution to the operator's diagonal, or to its point-block diagonal.
#pragma once

#include "backends/cpu/assembly/block.h"

typedef struct Diagonal Diagonal;

// Returns NULL after an error.
Diagonal *DiagonalCreate(Block *block);

// Adds the steps that consume D for one input component. Components must come in order, because the last one scatters
// to the result.
void AddDiagonalColumn(Diagonal *diagonal, CeedInt in_comp, Place response);
