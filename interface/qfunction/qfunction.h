// QFunctions and their contexts, as the rest of the interface uses them.
#pragma once

#include "core/mirror.h"
#include "core/qfunction.h"

// Acts as CeedQFunctionCreateInterior does.
int QFunctionCreate(Ceed ceed, CeedInt vector_length, CeedQFunctionUser user, const char *locator, CeedQFunction *qf);

int QFunctionAddInput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode);
int QFunctionAddOutput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode);

// The context that a run receives, or NULL.
static inline CeedQFunctionContext QFunctionRunContext(CeedQFunction qf) {
  return qf->context ? qf->context : qf->default_context;
}
