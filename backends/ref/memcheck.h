// memcheck's call of a QFunction. Each field is a copy between guards of NaNs, whose payloads tell where a NaN in an
// output has come from.
#pragma once

#include "core/qfunction.h"

// Calls the QFunction once, and raises an error for what it has done wrong. `site` is NULL outside an operator.
int MemcheckCall(Ceed ceed, const CallSite *site, CeedQFunction qf, void *context, CeedInt Q,
                 const CeedScalar *const *in, CeedScalar *const *out);
