// QFunctions that write their context in roundabout ways.
#pragma once

#include <ceed/types.h>

CEED_QFUNCTION_HELPER void CountLeaves(CeedScalar *count, int depth) {
  if (depth <= 0) {
    *count += 1;
    return;
  }
  CountLeaves(count, depth - 1);
  CountLeaves(count, depth - 2);
}

CEED_QFUNCTION(InCall)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CountLeaves((CeedScalar *)ctx, (int)in[0][0]);
  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = in[0][i];
  return 0;
}

CEED_QFUNCTION(ThroughTable)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedScalar  own[2]   = {1, 2};
  CeedScalar *places[] = {own, own + 1, (CeedScalar *)ctx, own};

  *places[(int)in[0][0] & 3] = 3;
  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = own[i % 2] * in[0][i];
  return 0;
}

CEED_QFUNCTION(ThroughMember)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  **(CeedScalar **)ctx = 3;
  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = in[0][i];
  return 0;
}

CEED_QFUNCTION(ThroughEither)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedScalar  own[2] = {1, 2};
  CeedScalar *place  = in[0][0] > 0 ? *(CeedScalar **)ctx : own;

  place[(int)in[0][1] & 1] = 3;
  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = own[i % 2] * in[0][i];
  return 0;
}
