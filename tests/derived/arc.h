// A residual that stores its slope, for a Jacobian to read.
#pragma once

#include <ceed/types.h>
#include <math.h>

// The residual is defined only within a length of zero, which is the context.
CEED_QFUNCTION(Arc)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt q = 0; q < Q; q++) {
    const CeedScalar x = in[0][q] / *(const CeedScalar *)ctx;

    out[0][q] = asin(x);
    out[1][q] = 1 / sqrt(1 - x * x) / *(const CeedScalar *)ctx;
  }
  return 0;
}
