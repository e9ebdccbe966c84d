// Steps that compute one block's element matrices, and write them straight into the result.
#pragma once

#include "backends/cpu/assembly/block.h"

typedef struct Matrices Matrices;

// Returns NULL after an error.
Matrices *MatricesCreate(Block *block);

// Adds the steps that consume D for one input component, and write that component's matrices.
void AddMatrixColumn(Matrices *matrices, CeedInt in_comp, Place response);
