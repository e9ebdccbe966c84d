// QFunctions and their contexts, as the rest of the interface uses them.
#pragma once

#include "core/mirror.h"
#include "core/qfunction.h"

// Acts as CeedQFunctionCreateInterior does.
int QFunctionCreate(Ceed ceed, CeedInt vector_length, CeedQFunctionUser user, const char *locator, CeedQFunction *qf);

// These act as CeedQFunctionCreateInteriorByName, AddInput and AddOutput do. A gallery function that takes its size
// from a context needs none: it then has the size of its output.
int QFunctionCreateByName(Ceed ceed, const char *name, CeedQFunction *qf);
int QFunctionAddInput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode);
int QFunctionAddOutput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode);

// For a gallery function that takes its size from its context, just before it gains a field.
int GalleryNoteField(CeedQFunction qf, bool is_input, CeedInt size);

// For a gallery function: checks that the fields have room for all that it will read and write.
int GalleryCheckFields(CeedQFunction qf);

// The context that a run receives, or NULL.
static inline CeedQFunctionContext QFunctionRunContext(CeedQFunction qf) {
  return qf->context ? qf->context : qf->default_context;
}

// Checks that the QFunction can run with its present context, and gives the size of the data that it will receive.
// This covers the gallery functions that take their size from a context, or from their fields if they have none.
int QFunctionPrepareContext(CeedQFunction qf, size_t *context_size);

// Locks the context for a run on `side`, as the writable flag asks. `*data` is NULL if there is no context.
int QFunctionAcquireContext(CeedQFunction qf, CeedMemType side, void **data);

// Ends QFunctionAcquireContext. The lock is always released; a checking resource may then report a forbidden write.
int QFunctionReleaseContext(CeedQFunction qf);
