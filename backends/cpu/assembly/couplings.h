// Steps that add the off-diagonal entries of element matrices that land on the operator's diagonal.
#pragma once

#include "backends/cpu/assembly/block.h"
#include "core/analysis/couplings.h"

typedef struct BatchCouplings BatchCouplings;

// Sorts a block's couplings into batches. Returns NULL if there are none, or after an error.
BatchCouplings *BatchCouplingsCreate(Block *block, const Couplings *couplings);

// Adds the step that consumes D for one input component.
void AddCouplings(const BatchCouplings *couplings, CeedInt in_comp, Place response);
