// The QFunction of random nonlinear operators: Mix, with each combination of the active inputs bent by a function.
#pragma once

#include <math.h>

#include "../support/random_qfunction.h"

CEED_QFUNCTION_HELPER CeedScalar Curve(CeedInt b, CeedScalar x) {
  if (b % 3 == 0) return sin(x);
  if (b % 3 == 1) return x > 0 ? x * x : x;
  return x / (1 + x * x);
}

// The combination of the active inputs, or one plus that of the passive ones, for output entry `b`.
CEED_QFUNCTION_HELPER CeedScalar Combine(const MixContext *mix, bool is_active, CeedInt b, CeedInt Q, CeedInt q,
                                         const CeedScalar *const *in) {
  CeedScalar sum = !is_active;

  for (CeedInt f = 0, a = 0; f < mix->num_inputs; a += mix->input_sizes[f++]) {
    for (CeedInt k = 0; k < mix->input_sizes[f] && mix->is_active[f] == is_active; k++)
      sum += MixCoefficient(a + k, b) * in[f][k * Q + q];
  }
  return sum;
}

CEED_QFUNCTION(Bend)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const MixContext *mix = (const MixContext *)ctx;

  for (CeedInt g = 0, b = 0; g < mix->num_outputs; g++) {
    for (CeedInt l = 0; l < mix->output_sizes[g]; l++, b++) {
      for (CeedInt q = 0; q < Q; q++)
        out[g][l * Q + q] = Combine(mix, false, b, Q, q, in) * Curve(b, Combine(mix, true, b, Q, q, in));
    }
  }
  return 0;
}
