#include <ceed/types.h>

typedef struct {
  CeedScalar factor;
  CeedInt    num_calls;
} Counter;

// Scales its input, and counts its calls in its context. The count is reliable only when there is one point.
CEED_QFUNCTION(ScaleAndCount)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  Counter *counter = (Counter *)ctx;

  for (CeedInt i = 0; i < Q; i++) out[0][i] = counter->factor * in[0][i];
  counter->num_calls++;
  return 0;
}

#define NUM_TERMS 20

// Input k has two entries. The first output is the sum of k times each input; the second is the first input's last.
CEED_QFUNCTION(WeightedSum)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < 2 * Q; i++) {
    out[0][i] = 0;
    for (CeedInt k = 0; k < NUM_TERMS; k++) out[0][i] += k * in[k][i];
  }
  for (CeedInt i = 0; i < Q; i++) out[1][i] = in[0][Q + i];
  return 0;
}
