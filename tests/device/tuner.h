// A QFunction whose context shows how often it has run.
#pragma once

#include <ceed/types.h>

// Only the point whose input is 7 counts, so that no two threads write.
CEED_QFUNCTION(Counting)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    if (in[0][i] == 7) *(CeedScalar *)ctx += 1;
    out[0][i] = 2 * in[0][i];
  }
  return 0;
}
