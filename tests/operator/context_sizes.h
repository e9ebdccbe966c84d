// A QFunction whose loop takes its length from the context.
#pragma once

#include <ceed/types.h>

typedef struct {
  CeedScalar scale;
  CeedInt    label, num_reversed;
} ReverseContext;

// Of three components, reverses and scales the first `num_reversed`, and zeroes the others.
CEED_QFUNCTION(Reverse)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const ReverseContext *reverse = (const ReverseContext *)ctx;

  for (CeedInt q = 0; q < Q; q++) {
    for (CeedInt c = 0; c < 3; c++) out[0][c * Q + q] = 0;
    for (CeedInt c = 0; c < reverse->num_reversed; c++)
      out[0][c * Q + q] = reverse->scale * in[0][(reverse->num_reversed - 1 - c) * Q + q];
  }
  return 0;
}

// Copies its input, and clears the context's flag where that is negative.
CEED_QFUNCTION(CheckSign)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedInt *is_valid = (CeedInt *)ctx;

  for (CeedInt q = 0; q < Q; q++) {
    if (*is_valid == 1 && in[0][q] < 0) *is_valid = 0;
    out[0][q] = in[0][q];
  }
  return 0;
}
