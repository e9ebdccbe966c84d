// The reference way to call a QFunction on the host.
#pragma once

#include "core/backend.h"

int RefApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q, const CeedScalar *const *in,
                      CeedScalar *const *out);

// Calls the QFunction. An output that it leaves unwritten is zero; under memcheck it is an error.
int RefCallQFunction(Ceed ceed, const CallSite *site, CeedQFunction qf, void *context, CeedInt Q,
                     const CeedScalar *const *in, CeedScalar *const *out);
