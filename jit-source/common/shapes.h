// Single values of a basis's shape functions, for kernels that build a matrix entry by entry.
#pragma once

#include "jit-source/common/restriction.h"

// A kernel in which the dimension is not a literal says so by defining JIT_AXIS_LOOP first.
#ifndef JIT_AXIS_LOOP
#define JIT_AXIS_LOOP JIT_UNROLL
#endif

enum { JIT_SHAPES_IDENTITY, JIT_SHAPES_DENSE, JIT_SHAPES_TENSOR, JIT_SHAPES_AT_POINTS };

// The tables are [direction][Q][P] if dense, and [Q][P] for a tensor basis. At points the tables come from the kernel
// Tabulate, with rows `stride` apart in which each element has `Q` places.
typedef struct JIT_BY_VALUE {
  int                          kind, dim, P, Q;
  JIT_GLOBAL const CeedScalar *values, *derivatives;
  JitSize                      stride;
} JitShapes;

// Direction `d` of the value, or of the derivative, of function `n` at point `q` of the chunk's element `e_in_chunk`.
JIT_INLINE CeedScalar JitShape(JitShapes s, bool is_derivative, int d, int e_in_chunk, int q, int n) {
  if (s.kind == JIT_SHAPES_IDENTITY) return q == n;
  if (s.kind == JIT_SHAPES_DENSE) return (is_derivative ? s.derivatives : s.values)[((JitSize)d * s.Q + q) * s.P + n];
  CeedScalar r_product = 1;

  JIT_AXIS_LOOP for (int axis = 0; axis < s.dim; axis++, n /= s.P) {
    JIT_GLOBAL const CeedScalar *table = is_derivative && axis == d ? s.derivatives : s.values;

    if (s.kind == JIT_SHAPES_AT_POINTS) {
      r_product *= table[(axis * s.P + n % s.P) * s.stride + (JitSize)e_in_chunk * s.Q + q];
    } else {
      r_product *= table[q % s.Q * s.P + n % s.P];
      q /= s.Q;
    }
  }
  return r_product;
}

// JitShape for the function that belongs to the element's `n`-th unknown, after the orientation of element `e`.
JIT_INLINE CeedScalar JitOrientedShape(JitShapes s, Restriction r, bool is_derivative, int d, int e, int e_in_chunk,
                                       int q, int n) {
  const bool mixes  = RestrictionMixesNodes(r);
  const int  before = mixes && n > 0 ? n - 1 : n, after = mixes && n + 1 < r.elem_size ? n + 1 : n;

  return RestrictionUnorient(r, e, n, mixes ? JitShape(s, is_derivative, d, e_in_chunk, q, before) : 0,
                             JitShape(s, is_derivative, d, e_in_chunk, q, n),
                             mixes ? JitShape(s, is_derivative, d, e_in_chunk, q, after) : 0);
}
