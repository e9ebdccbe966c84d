// Element restrictions inside a kernel. The generator fills the struct's first members with literals, so after
// inlining only the branch for the restriction's own kind remains.
#pragma once

enum { RESTRICTION_OFFSETS, RESTRICTION_STRIDED, RESTRICTION_POINTS };
enum { ORIENTATION_NONE, ORIENTATION_SIGNS, ORIENTATION_TRIDIAGONAL, ORIENTATION_TRIDIAGONAL_UNSIGNED };

typedef struct {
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

// Entry (n, n + shift) of the transform of element `e`, for a shift of -1, 0 or 1. Both must be nodes.
JIT_INLINE CeedScalar RestrictionCoefficient(Restriction r, int e, int n, int shift) {
  const JitSize node = (JitSize)e * r.elem_size + n;

  if (!RestrictionMixesNodes(r)) return shift ? 0 : r.orientation == ORIENTATION_SIGNS && r.orientations[node] ? -1 : 1;
  const int coefficient = (int)r.orientations[3 * node + 1 + shift];

  return (CeedScalar)(r.orientation == ORIENTATION_TRIDIAGONAL_UNSIGNED && coefficient < 0 ? -coefficient
                                                                                           : coefficient);
}

// Entry (e, c, n) of the E-vector of `u`.
JIT_INLINE CeedScalar RestrictionRead(Restriction r, JIT_GLOBAL const CeedScalar *u, int e, int c, int n) {
  CeedScalar value = RestrictionCoefficient(r, e, n, 0) * u[RestrictionIndex(r, e, c, n)];

  if (!RestrictionMixesNodes(r)) return value;
  if (n > 0) value += RestrictionCoefficient(r, e, n, -1) * u[RestrictionIndex(r, e, c, n - 1)];
  if (n + 1 < r.elem_size) value += RestrictionCoefficient(r, e, n, 1) * u[RestrictionIndex(r, e, c, n + 1)];
  return value;
}

// What the transpose adds at RestrictionIndex(r, e, c, n), given the E-vector entries of nodes n - 1, n and n + 1.
// The outer two count only if the restriction mixes nodes, and only where they exist.
JIT_INLINE CeedScalar RestrictionUnorient(Restriction r, int e, int n, CeedScalar before, CeedScalar at,
                                          CeedScalar after) {
  CeedScalar value = RestrictionCoefficient(r, e, n, 0) * at;

  if (!RestrictionMixesNodes(r)) return value;
  if (n > 0) value += RestrictionCoefficient(r, e, n - 1, 1) * before;
  if (n + 1 < r.elem_size) value += RestrictionCoefficient(r, e, n + 1, -1) * after;
  return value;
}
