// Devices cannot call the Fortran QFunction of arc-length.F90, so they compile this twin of it.
#include <ceed/types.h>
#ifndef CEED_RUNNING_JIT_PASS
#include <math.h>
#endif

CEED_QFUNCTION(ArcLength)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *dx = in[0], *weight = in[1];

  for (CeedInt i = 0; i < Q; i++) out[0][i] = weight[i] * sqrt(dx[i] * dx[i] + dx[Q + i] * dx[Q + i]);
  return 0;
}
