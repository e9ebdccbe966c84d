// Element restrictions inside a kernel. The generator fills the struct's first members with literals, so after
// inlining only the branch for the restriction's own kind remains.
#pragma once

enum { RESTRICTION_OFFSETS, RESTRICTION_STRIDED, RESTRICTION_POINTS };
enum { ORIENTATION_NONE, ORIENTATION_SIGNS, ORIENTATION_TRIDIAGONAL, ORIENTATION_TRIDIAGONAL_UNSIGNED };

typedef struct JIT_BY_VALUE {
  int                           kind, orientation, elem_size, num_comp;
  JitSize                       node_stride, comp_stride, elem_stride;  // With offsets, only comp_stride counts.
  JIT_GLOBAL const int         *offsets;
  JIT_GLOBAL const signed char *orientations;
  JitSize                       start;  // Where a strided restriction's indices begin. Most initialisers leave it zero.
} Restriction;

// The number of nodes, or of points, in element `e`.
JIT_INLINE int RestrictionElemSize(Restriction r, int e) {
  return r.kind == RESTRICTION_POINTS ? r.offsets[e + 1] - r.offsets[e] : r.elem_size;
}

// The L-vector index of node (or point) `n` of component `c` of element `e`.
JIT_INLINE JitSize RestrictionIndex(Restriction r, int e, int c, int n) {
  if (r.kind == RESTRICTION_STRIDED) return r.start + n * r.node_stride + c * r.comp_stride + e * r.elem_stride;
  if (r.kind == RESTRICTION_POINTS) return (JitSize)r.offsets[r.offsets[e] + n] * r.num_comp + c;
  return r.offsets[(JitSize)e * r.elem_size + n] + c * r.comp_stride;
}

// Where the point block of a node starts in an assembled point-block diagonal.
JIT_INLINE JitSize RestrictionPointBlockStart(Restriction r, int e, int n) {
  const JitSize index = RestrictionIndex(r, e, 0, n), stride = r.comp_stride;

  if (stride <= 1) return index * r.num_comp;
  const JitSize node = r.kind == RESTRICTION_STRIDED ? index / (stride * r.num_comp) * stride + index % stride : index;

  return node * r.num_comp * r.num_comp;
}

JIT_INLINE bool RestrictionMixesNodes(Restriction r) { return r.orientation >= ORIENTATION_TRIDIAGONAL; }

JIT_INLINE CeedScalar CoefficientOf(Restriction r, int entry) {
  return (CeedScalar)(r.orientation == ORIENTATION_TRIDIAGONAL_UNSIGNED && entry < 0 ? -entry : entry);
}

// Entry (n, n + shift) of the transform of element `e`, for a shift of -1, 0 or 1. Both must be nodes.
JIT_INLINE CeedScalar RestrictionCoefficient(Restriction r, int e, int n, int shift) {
  const JitSize node = (JitSize)e * r.elem_size + n;

  if (!RestrictionMixesNodes(r)) return shift ? 0 : r.orientation == ORIENTATION_SIGNS && r.orientations[node] ? -1 : 1;
  return CoefficientOf(r, (int)r.orientations[3 * node + 1 + shift]);
}

// Entry (e, c, n) of the E-vector of `u`.
JIT_INLINE CeedScalar RestrictionRead(Restriction r, JIT_GLOBAL const CeedScalar *u, int e, int c, int n) {
  CeedScalar value = RestrictionCoefficient(r, e, n, 0) * u[RestrictionIndex(r, e, c, n)];

  if (!RestrictionMixesNodes(r)) return value;
  if (n > 0) value += RestrictionCoefficient(r, e, n, -1) * u[RestrictionIndex(r, e, c, n - 1)];
  if (n + 1 < r.elem_size) value += RestrictionCoefficient(r, e, n, 1) * u[RestrictionIndex(r, e, c, n + 1)];
  return value;
}

JIT_INLINE Restriction Unoriented(Restriction r) {
  r.orientation = ORIENTATION_NONE;
  return r;
}

// The three coefficients of node `n` in an orientation that mixes nodes, as the low bytes of one int.
JIT_INLINE int RestrictionBands(Restriction r, int e, int n) {
  const JitSize first = 3 * ((JitSize)e * r.elem_size + n);

  return (r.orientations[first] & 255) | (r.orientations[first + 1] & 255) << 8 |
         (r.orientations[first + 2] & 255) << 16;
}

// RestrictionRead, given those coefficients and the unoriented entries of nodes n - 1, n and n + 1.
JIT_INLINE CeedScalar RestrictionOrient(Restriction r, int bands, int n, CeedScalar before, CeedScalar at,
                                        CeedScalar after) {
  return CoefficientOf(r, (signed char)(bands >> 8)) * at +
         (n > 0 ? CoefficientOf(r, (signed char)bands) * before : 0) +
         (n + 1 < r.elem_size ? CoefficientOf(r, (signed char)(bands >> 16)) * after : 0);
}

// What the transpose adds at RestrictionIndex(r, e, c, n), given the E-vector entries of nodes n - 1, n and n + 1.
// The outer two count only if the restriction mixes nodes, and only where they exist. There is no branch.
JIT_INLINE CeedScalar RestrictionUnorient(Restriction r, int e, int n, CeedScalar before, CeedScalar at,
                                          CeedScalar after) {
  const CeedScalar value = RestrictionCoefficient(r, e, n, 0) * at;

  if (!RestrictionMixesNodes(r)) return value;
  const bool       has_before = n > 0, has_after = n + 1 < r.elem_size;
  const CeedScalar from_before = RestrictionCoefficient(r, e, n - has_before, 1) * before;
  const CeedScalar from_after  = RestrictionCoefficient(r, e, n + has_after, -1) * after;

  return value + (has_before ? from_before : 0) + (has_after ? from_after : 0);
}
