// libCEED's flop estimates for a basis: fixed formulas that programs compare, not counts of Sumac's own work.
#pragma once

#include "interface/basis/basis.h"

int BasisFlops(CeedBasis basis, CeedTransposeMode t_mode, CeedEvalMode mode, bool is_at_points, CeedInt num_points,
               CeedSize *flops);
