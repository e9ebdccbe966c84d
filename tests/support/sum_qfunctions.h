// QFunctions on two components that share a context, which some read and some write.
#pragma once

#include <ceed/types.h>

typedef struct {
  CeedScalar gain, next_gain;
} GainContext;

CEED_QFUNCTION(ReadGain)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  GainContext *context = (GainContext *)ctx;

  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = context->gain * in[0][i];
  return 0;
}

// Every point writes the same value, so their order does not matter.
CEED_QFUNCTION(WriteGain)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  GainContext *context = (GainContext *)ctx;

  context->gain = context->next_gain;
  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = in[0][i];
  return 0;
}
