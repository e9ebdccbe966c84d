#include <ceed/types.h>

CEED_QFUNCTION(Triple)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) out[0][i] = 3 * in[0][i];
  return 0;
}
