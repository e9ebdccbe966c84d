// A block's element matrices, which are written straight into the result.
#pragma once

#include "backends/cpu/assembly/block.h"

typedef struct Matrices Matrices;

// Those of the block start at `*position` in the operator's entries, which then moves past them. NULL after an error.
Matrices *MatricesCreate(Block *block);

// Takes in D for one input component, and writes the matrices that have it.
void AddMatrixColumn(Matrices *matrices, CeedInt in_comp, Place response);
