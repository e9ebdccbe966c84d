// Applies a QFunction by itself, in one call on the caller's arrays.
#pragma once

#include "core/backend.h"

int CpuApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q, const CeedScalar *const *in,
                      CeedScalar *const *out);
