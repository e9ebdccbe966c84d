// The kernel that moves nodal values between the caller's order and the order of a basis's blocks.
#pragma once

#include "backends/cpu/kernels/lanes.h"

#define SIGN_OF_LANE(l, signs) (signs)[l]

// Multiplies by coefficients that are 1 or -1, which needs no conversion.
INLINE Lanes TimesSigns(Lanes v, const CeedInt8 *signs) {
  return (Lanes)((LaneMask)v ^ ((LaneMask){EACH_LANE(SIGN_OF_LANE, signs)} & (LaneMask) - (Lanes){0}));
}

INLINE void PermuteRow(CeedSize width, CeedScalar scale, const CeedInt8 *signs, const CeedScalar *from,
                       CeedScalar *to) {
  if (width == 1) {
    *to = (signs ? scale * (CeedScalar)*signs : scale) * *from;
  } else if (signs) {
    ROLLED for (CeedSize j = 0; j < width; j += LANES) Store(to + j, TimesSigns(scale * Load(from + j), signs + j));
  } else {
    ROLLED for (CeedSize j = 0; j < width; j += LANES)
        StoreUpTo(to + j, width - j, scale * LoadUpTo(from + j, width - j));
  }
}

INLINE void PermuteRows(const Step *step, const Batch *batch, CeedSize width) {
  const Permutation *permutation   = step->data;
  const NodeOrder    order         = permutation->order;
  const bool         is_transposed = permutation->is_transposed;
  const CeedSize     size          = order.num_nodes * width;
  const CeedInt8    *signs         = permutation->signs ? permutation->signs + batch->index * size : NULL;
  const CeedScalar  *in            = StepInput(step, batch);
  CeedScalar        *out           = StepOutput(step, batch);

  for (CeedSize c = step->outer; c > 0; c--, in += size, out += size) {
    for (CeedSize n = 0; n < order.num_nodes; n++) {
      const CeedSize node = n * width, place = order.places[n] * width;

      PermuteRow(width, order.scales ? order.scales[n] : 1, signs ? signs + node : NULL,
                 in + (is_transposed ? place : node), out + (is_transposed ? node : place));
    }
  }
}

static void Permute(const Step *step, Batch *batch) {
  if (step->inner == 1) PermuteRows(step, batch, 1);
  else if (step->inner == LANES) PermuteRows(step, batch, LANES);
  else PermuteRows(step, batch, step->inner);
}
