// A QFunction that shows its point data as the backend has read it.
#pragma once

#include <ceed/types.h>

#define NUM_SHOWN 4

// The second input only gives the operator its quadrature rule.
CEED_QFUNCTION(Show)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < NUM_SHOWN * Q; i++) out[0][i] = in[0][i];
  return 0;
}
