// A block's share of the diagonal, or of the point blocks.
#pragma once

#include "backends/cpu/assembly/block.h"

typedef struct Diagonal Diagonal;

// NULL after an error.
Diagonal *DiagonalCreate(Block *block);

// Takes in D for one input component. The components come in order, and the last one adds to the result.
void AddDiagonalColumn(Diagonal *diagonal, CeedInt in_comp, Place response);
