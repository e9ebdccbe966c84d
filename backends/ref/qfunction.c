#include "backends/ref/qfunction.h"

#include "backends/jit/host/function.h"
#include "backends/ref/memcheck.h"

int RefCallQFunction(Ceed ceed, const CallSite *site, CeedQFunction qf, void *context, CeedInt Q,
                     const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt f = 0; f < qf->num_outputs; f++) {
    for (CeedSize i = 0; i < (CeedSize)qf->outputs[f]->size * Q; i++) out[f][i] = 0;
  }
  if (ceed->resource->checks_memory) return MemcheckCall(ceed, site, qf, context, Q, in, out);
  return QFunctionRaise(qf, site, QFunctionCall(qf, context, Q, in, out));
}

int RefApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q, const CeedScalar *const *in,
                      CeedScalar *const *out) {
  void *data = NULL;

  CEED_CALL(PrepareHostFunction(qf));
  if (context) CEED_CALL(MirrorAccess(context, CEED_MEM_HOST, context_access, &data));
  return RefCallQFunction(CeedOf(qf), NULL, qf, data, Q, in, out);
}
