// Running a QFunction: the context that it receives, and CeedQFunctionApply.
#pragma once

#include "interface/qfunction/qfunction.h"

// Checks that the QFunction can run with its present context, and gives the size of the data that it will receive.
// This covers the gallery functions that take their size from a context, or from their fields if they have none.
int QFunctionPrepareContext(CeedQFunction qf, size_t *context_size);

// Locks the context for a run on `side`, as the writable flag asks. `*data` is NULL if there is no context.
int QFunctionAcquireContext(CeedQFunction qf, CeedMemType side, void **data);

// Ends QFunctionAcquireContext. The lock is always released; a checking resource may then report a forbidden write.
int QFunctionReleaseContext(CeedQFunction qf);
