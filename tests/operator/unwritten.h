// A QFunction that writes only some of its outputs.
#pragma once

#include <ceed/types.h>

// Of two components, copies the first where the second input is positive, and never writes the second.
CEED_QFUNCTION(CopySome)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt q = 0; q < Q; q++) {
    if (in[1][q] > 0) out[0][q] = in[0][q];
  }
  return 0;
}
