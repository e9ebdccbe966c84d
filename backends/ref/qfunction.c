#include "backends/ref/qfunction.h"

#include <math.h>

#include "backends/jit/host/function.h"

static void FillOutputs(CeedQFunction qf, CeedSize Q, CeedScalar value, CeedScalar *const *out) {
  for (CeedInt f = 0; f < qf->num_outputs; f++) {
    for (CeedSize i = 0; i < qf->outputs[f]->size * Q; i++) out[f][i] = value;
  }
}

static int CheckOutputs(Ceed ceed, CeedQFunction qf, CeedSize Q, CeedScalar *const *out) {
  for (CeedInt f = 0; f < qf->num_outputs; f++) {
    for (CeedSize i = 0; i < qf->outputs[f]->size * Q; i++) {
      CEED_REQUIRE(ceed, !isnan(out[f][i]), CEED_ERROR_BACKEND,
                   "QFunction \"%s\" left entry %td of output \"%s\" unwritten or NaN at point %td of %td; it must "
                   "write a number to every entry",
                   QFunctionName(qf), i / Q, qf->outputs[f]->name, i % Q, Q);
    }
  }
  return CEED_ERROR_SUCCESS;
}

int RefCallQFunction(Ceed ceed, CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                     CeedScalar *const *out) {
  FillOutputs(qf, Q, ceed->resource->checks_memory ? NAN : 0, out);
  CEED_CALL(QFunctionRaise(qf, QFunctionCall(qf, context, Q, in, out)));
  return ceed->resource->checks_memory ? CheckOutputs(ceed, qf, Q, out) : CEED_ERROR_SUCCESS;
}

int RefApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q, const CeedScalar *const *in,
                      CeedScalar *const *out) {
  void *data = NULL;

  CEED_CALL(PrepareHostFunction(qf));
  if (context) CEED_CALL(MirrorAccess(context, CEED_MEM_HOST, context_access, &data));
  return RefCallQFunction(CeedOf(qf), qf, data, Q, in, out);
}
