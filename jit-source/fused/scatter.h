// The transposed restriction at the end of a fused kernel, one value at a time.
#pragma once

#include "jit-source/common/restriction.h"

typedef struct JIT_BY_VALUE {
  Restriction            r;
  JIT_GLOBAL CeedScalar *v;
  bool                   is_exclusive;  // No two values share an entry of `v`.
  bool                   overwrite;     // Only if exclusive.
} Scatter;

// Adds to the L-vector what entry (e, c, n) of the E-vector gives it. The node's own place there is `entry`.
JIT_INLINE void ScatterValue(Scatter s, int e, int c, int n, JIT_GLOBAL CeedScalar *entry, CeedScalar value) {
  if (s.is_exclusive) {
    value *= RestrictionCoefficient(s.r, e, n, 0);
    *entry = s.overwrite ? value : *entry + value;
    return;
  }
  JIT_UNROLL for (int shift = -1; shift <= 1; shift++) {
    if ((shift < 0 && n == 0) || (shift > 0 && n + 1 == s.r.elem_size)) continue;
    const CeedScalar coefficient = RestrictionCoefficient(s.r, e, n, shift);

    if (coefficient != 0)
      JitAtomicAdd(shift ? s.v + RestrictionIndex(s.r, e, c, n + shift) : entry, coefficient * value);
  }
}

// An E-vector for `r` that keeps each element together, and interlaces components if the L-vector does.
JIT_INLINE Restriction EVectorLayout(Restriction r, bool is_interlaced) {
  const Restriction layout = {RESTRICTION_STRIDED,
                              ORIENTATION_NONE,
                              r.elem_size,
                              r.num_comp,
                              is_interlaced ? r.num_comp : 1,
                              is_interlaced ? 1 : r.elem_size,
                              r.elem_size * r.num_comp,
                              0,
                              0};

  return layout;
}
