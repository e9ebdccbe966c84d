// Kernels between a gather and a basis: a restriction's orientation, and the permutation into the basis's block order.
#pragma once

#include "backends/cpu/kernels/lanes.h"

// For each value in an element, the coefficients of the value itself and of those at the nodes before and after.
typedef struct {
  const CeedInt8 *own, *before, *after;
  CeedSize        width;
  int             bits;
  bool            is_squared;
} Tridiagonal;

INLINE CeedScalar Coefficient(Tridiagonal matrix, CeedInt8 entry) {
  const int coefficient = entry & matrix.bits;

  return (CeedScalar)(matrix.is_squared ? coefficient * coefficient : coefficient);
}

INLINE Lanes Coefficients(Tridiagonal matrix, const CeedInt8 *entries) {
  typedef int32_t Integers __attribute__((vector_size(LANES * sizeof(int32_t))));
  const Lanes coefficients = __builtin_convertvector((Integers){EACH_LANE(BYTE_OF_LANE, entries)} & matrix.bits, Lanes);

  return matrix.is_squared ? coefficients * coefficients : coefficients;
}

// The vectors are explicit, since a compiler would take a whole vector of bytes and leave short ranges to scalar code.
INLINE void OrientRange(Tridiagonal matrix, CeedSize first, CeedSize end, bool has_before, bool has_after,
                        const CeedScalar *restrict in, CeedScalar *restrict out) {
  CeedSize i = first;

  ROLLED for (; i + LANES <= end; i += LANES) {
    Lanes sum = Coefficients(matrix, matrix.own + i) * Load(in + i);

    if (has_before) sum += Coefficients(matrix, matrix.before + i) * Load(in + i - matrix.width);
    if (has_after) sum += Coefficients(matrix, matrix.after + i) * Load(in + i + matrix.width);
    Store(out + i, sum);
  }
  ROLLED for (; i < end; i++) {
    CeedScalar sum = Coefficient(matrix, matrix.own[i]) * in[i];

    if (has_before) sum += Coefficient(matrix, matrix.before[i]) * in[i - matrix.width];
    if (has_after) sum += Coefficient(matrix, matrix.after[i]) * in[i + matrix.width];
    out[i] = sum;
  }
}

INLINE void OrientComponents(const Step *step, const Batch *batch, bool is_squared) {
  const Bands      *bands = step->data;
  const CeedSize    size = step->inner, width = bands->width;
  const CeedInt8   *diagonal = bands->bands + (CeedSize)batch->index * bands->num_bands * size;
  const bool        mixes    = bands->num_bands > 1 && size > width;
  const CeedScalar *in       = StepInput(step, batch);
  CeedScalar       *out      = StepOutput(step, batch);
  Tridiagonal matrix = {diagonal, .width = width, .bits = bands->is_unsigned ? 0xff : -1, .is_squared = is_squared};

  if (mixes) {
    const CeedInt8 *below = diagonal + size, *above = below + size;

    matrix.before = bands->is_transposed ? above - width : below;
    matrix.after  = bands->is_transposed ? below + width : above;
  }
  for (CeedSize c = step->outer; c > 0; c--, in += size, out += size) {
    if (mixes) {
      OrientRange(matrix, 0, width, false, true, in, out);
      OrientRange(matrix, width, size - width, true, true, in, out);
      OrientRange(matrix, size - width, size, true, false, in, out);
    } else {
      OrientRange(matrix, 0, size, false, false, in, out);
    }
  }
}

static void Orient(const Step *step, Batch *batch) {
  if (((const Bands *)step->data)->is_squared) OrientComponents(step, batch, true);
  else OrientComponents(step, batch, false);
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

INLINE void PermuteRows(const Step *step, const Batch *batch, CeedSize width, bool is_transposed) {
  const Permutation *permutation = step->data;
  const NodeOrder    order       = permutation->order;
  const CeedSize     size        = order.num_nodes * width;
  const CeedInt8    *signs       = permutation->signs ? permutation->signs + batch->index * size : NULL;
  const CeedScalar  *in          = StepInput(step, batch);
  CeedScalar        *out         = StepOutput(step, batch);
  PrefetchCursor     cursor      = batch->cursor;

  for (CeedSize c = step->outer; c > 0; c--, in += size, out += size) {
    for (CeedSize n = 0; n < order.num_nodes; n++) {
      const CeedSize node = n * width, place = order.places[n] * width;

      if (width > 1) Prefetch(&cursor);
      PermuteRow(width, order.scales ? order.scales[n] : 1, signs ? signs + node : NULL,
                 in + (is_transposed ? place : node), out + (is_transposed ? node : place));
    }
  }
}

INLINE void PermuteAtWidth(const Step *step, const Batch *batch, CeedSize width) {
  if (((const Permutation *)step->data)->is_transposed) PermuteRows(step, batch, width, true);
  else PermuteRows(step, batch, width, false);
}

static void Permute(const Step *step, Batch *batch) {
  if (step->inner == 1) PermuteAtWidth(step, batch, 1);
  else if (step->inner == LANES) PermuteAtWidth(step, batch, LANES);
  else PermuteAtWidth(step, batch, step->inner);
}
