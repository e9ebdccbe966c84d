// Creating QFunctions, adding their fields, and inspecting them.
#pragma once

#include "core/qfunction.h"
#include "interface/context/context.h"

// The bodies of CeedQFunctionCreateInterior, CeedQFunctionAddInput and CeedQFunctionAddOutput.
int QFunctionCreate(Ceed ceed, CeedInt vector_length, CeedQFunctionUser user, const char *locator, CeedQFunction *qf);

// The body of SumacQFunctionCreateFromSource. Until the first use, the caller may set the source's `parent` and
// `is_cxx`.
int QFunctionCreateFromText(Ceed ceed, const char *text, const char *name, CeedQFunction *qf);

int QFunctionAddInput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode);
int QFunctionAddOutput(CeedQFunction qf, const char *name, CeedInt size, CeedEvalMode mode);

// The context that a run receives, or NULL.
static inline CeedQFunctionContext QFunctionRunContext(CeedQFunction qf) {
  qf = QFunctionRoot(qf);
  return qf->context ? qf->context : qf->default_context;
}

static inline size_t QFunctionContextSize(CeedQFunction qf) {
  return QFunctionRunContext(qf) ? QFunctionRunContext(qf)->data.bytes : 0;
}
