// A restriction whose kind and sizes arrive as kernel arguments.
#pragma once

#include "jit-source/common/restriction.h"

#define RESTRICTION_PARAMETERS(r)                                                                  \
  int r##_kind, int r##_orientation, int r##_elem_size, int r##_num_comp, JitSize r##_node_stride, \
      JitSize r##_comp_stride, JitSize r##_elem_stride, JIT_GLOBAL const int *r##_offsets,         \
      JIT_GLOBAL const signed char *r##_orientations

// At points, `elem_size` is the most points in any element.
#define DECLARE_RESTRICTION(r)                                                                              \
  const Restriction r = {r##_kind,        r##_orientation, r##_elem_size, r##_num_comp,    r##_node_stride, \
                         r##_comp_stride, r##_elem_stride, r##_offsets,   r##_orientations}
