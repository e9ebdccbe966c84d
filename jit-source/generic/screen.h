// The first look at point data that might compress. Most does not, so this stands apart from generic/packing.h, which
// takes five times as long to compile.
#pragma once

#include "jit-source/generic/rows.h"

// Copies the first and the last point of each component of each element, which make `length` entries in all.
GENERIC_KERNEL(GatherEnds)
(JIT_GLOBAL const CeedScalar *values, JitSize end_stride, JitSize comp_stride, JitSize elem_stride, int num_comp,
 int length, JIT_GLOBAL CeedScalar *ends) {
  const unsigned i = (unsigned)JitGlobalThread(), pair = i / 2;

  if (i < length) ends[i] = values[i % 2 * end_stride + pair % num_comp * comp_stride + pair / num_comp * elem_stride];
}
