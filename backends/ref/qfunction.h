#pragma once

#include "core/backend.h"

int RefApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q, const CeedScalar *const *in,
                      CeedScalar *const *out);

// D. An output that the function leaves unwritten is zero. On a resource that checks memory it is an error, as is NaN.
int RefCallQFunction(Ceed ceed, CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                     CeedScalar *const *out);
