// A QFunction whose result follows its context.
#pragma once

#include <ceed/types.h>

typedef struct {
  double  gain;
  CeedInt steps[2];
  bool    is_negated;
} AmplifyContext;

// Without a context, it copies. On the host, a gain of zero is a failure.
CEED_QFUNCTION(Amplify)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const AmplifyContext *amplify = (const AmplifyContext *)ctx;
  const CeedScalar      gain    = amplify ? (CeedScalar)(amplify->is_negated ? -amplify->gain : amplify->gain) : 1;

  for (CeedInt q = 0; q < Q; q++) out[0][q] = gain * in[0][q];
  return gain == 0;
}
