// The QFunction of every random operator. Its context lists the fields, so one source serves them all.
#pragma once

#include <ceed/types.h>

#define MAX_RANDOM_FIELDS 20

typedef struct {
  CeedInt vector_length, num_inputs, num_outputs, has_active_input;
  CeedInt input_sizes[MAX_RANDOM_FIELDS], is_active[MAX_RANDOM_FIELDS], output_sizes[MAX_RANDOM_FIELDS];
} MixContext;

// Never zero and not symmetric, so that an entry in the wrong place changes the result.
CEED_QFUNCTION_HELPER CeedScalar MixCoefficient(CeedInt a, CeedInt b) {
  return (CeedScalar)(2 * ((5 * a + 11 * b + 3 * a * b * (a + 2)) % 31) - 29) / 32;
}

// Each output is a combination of the active inputs, times a factor that depends on all passive ones.
CEED_QFUNCTION(Mix)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const MixContext *mix = (const MixContext *)ctx;

  for (CeedInt g = 0, b = 0; g < mix->num_outputs; g++) {
    for (CeedInt l = 0; l < mix->output_sizes[g]; l++, b++) {
      for (CeedInt q = 0; q < Q; q++) {
        CeedScalar combination = mix->has_active_input ? 0 : 1, factor = 1;

        for (CeedInt f = 0, a = 0; f < mix->num_inputs; f++) {
          for (CeedInt k = 0; k < mix->input_sizes[f]; k++, a++) {
            if (mix->is_active[f]) combination += MixCoefficient(a, b) * in[f][k * Q + q];
            else factor += MixCoefficient(a, b) * in[f][k * Q + q];
          }
        }
        out[g][l * Q + q] = factor * combination;
      }
    }
  }
#ifndef CEED_RUNNING_JIT_PASS
  if (Q % mix->vector_length) return 1;
#endif
  return 0;
}
