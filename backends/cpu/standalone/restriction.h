// Applies a restriction by itself. The kernels move values straight between the caller's arrays, so a call prepares and
// keeps nothing.
#pragma once

#include "core/backend.h"

int CpuApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                        CeedScalar *v);
