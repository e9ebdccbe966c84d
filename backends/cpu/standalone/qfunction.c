#include "backends/cpu/standalone/qfunction.h"

#include <string.h>

#include "backends/jit/host/function.h"

// An output that the QFunction leaves unwritten reads as zero. On long arrays, memset fills lines without reading them.
int CpuApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q, const CeedScalar *const *in,
                      CeedScalar *const *out) {
  void *data = NULL;

  CEED_CALL(PrepareHostFunction(qf));
  if (context) CEED_CALL(MirrorAccess(context, CEED_MEM_HOST, context_access, &data));
  for (CeedInt f = 0; f < qf->num_outputs && Q > 0; f++)
    memset(out[f], 0, sizeof(CeedScalar) * qf->outputs[f]->size * Q);
  return QFunctionRaise(qf, NULL, QFunctionCall(qf, data, Q, in, out));
}
