// Running a QFunction: the context that it receives, and CeedQFunctionApply.
#pragma once

#include "interface/qfunction/qfunction.h"

// Checks that the QFunction can run with its present context, and gives the size of the data that it will receive.
// For a gallery function, the check covers its fields too.
int QFunctionPrepareContext(CeedQFunction qf, size_t *context_size);

// The data of the context that a run would use, if the host has it now; otherwise NULL.
const void *QFunctionContextOnHost(CeedQFunction qf);

// Locks the context for a run on `side`, as the writable flag asks. `*data` is NULL if there is no context.
int QFunctionAcquireContext(CeedQFunction qf, CeedMemType side, void **data);

// Ends QFunctionAcquireContext. The lock is always released; memcheck may then report a forbidden write.
int QFunctionReleaseContext(CeedQFunction qf);
