// An element restriction: the map from a vector of unknowns (L-vector) to each element's copy of them (E-vector).
#pragma once

#include "core/mirror.h"
#include "core/object.h"

// The transform that a handle applies to an element's gathered values. An unsigned or unoriented copy reports its
// original's type, so only the orientation says what to compute.
typedef enum {
  ORIENTATION_NONE,
  ORIENTATION_SIGNS,                 // `orientations` holds a bool for each node.
  ORIENTATION_TRIDIAGONAL,           // `orientations` holds three CeedInt8 for each node.
  ORIENTATION_TRIDIAGONAL_UNSIGNED,  // As TRIDIAGONAL, with the entries' absolute values.
} Orientation;

// Where node n of component c of element e lies: at n * node + c * comp + e * elem.
typedef struct {
  CeedSize node, comp, elem;
} Strides;

// The arrays are in element order also when the restriction is blocked: blocking changes only the E-vector. Their
// host sides are always valid, and their contents are checked. None is borrowed, so they never change.
typedef struct {
  Mirror offsets, orientations;
  // The arrays that came with CEED_USE_POINTER, which only the getters use.
  const void *lent_offsets, *lent_orientations;
  CeedMemType lent_side;
} RestrictionArrays;

struct CeedElemRestriction_private {
  struct CeedObject_private object;
  CeedRestrictionType       type;
  Orientation               orientation;
  CeedInt                   num_elem, elem_size, num_comp, comp_stride, block_size;
  CeedSize                  l_size, e_size;
  Strides                   l_strides;  // If strided. Backend strides are resolved.
  Strides                   e_strides;  // The backend's E layout, without blocking.
  bool                      has_backend_strides;
  // A strided restriction of a partial problem, whose indices begin at `l_start`. That and the component stride vary.
  bool                is_rows;
  CeedSize            l_start;
  CeedInt             num_points, min_points, max_points;  // If at points, where elem_size is zero.
  RestrictionArrays  *arrays;                              // Shared between a restriction and its copies.
  CeedElemRestriction original;                            // In a copy, the restriction that owns `arrays`.
  int64_t             num_loans;
};

// The restriction that owns the arrays. Data derived from the offsets is attached to it, so that copies share the data.
static inline CeedElemRestriction RestrictionOwner(CeedElemRestriction rstr) {
  return rstr->original ? rstr->original : rstr;
}

static inline const CeedInt *RestrictionOffsets(CeedElemRestriction rstr) {
  return rstr->arrays->offsets.sides[CEED_MEM_HOST].data;
}

static inline const void *RestrictionOrientations(CeedElemRestriction rstr) {
  return rstr->arrays->orientations.sides[CEED_MEM_HOST].data;
}

// The distance in the L-vector between the components of a node.
static inline CeedSize RestrictionComponentStride(CeedElemRestriction rstr) {
  return rstr->type == CEED_RESTRICTION_STRIDED ? rstr->l_strides.comp : rstr->comp_stride;
}

// The number of nodes, or of points, in element `e`.
static inline CeedInt RestrictionElemSize(CeedElemRestriction rstr, CeedInt e) {
  if (rstr->type != CEED_RESTRICTION_POINTS) return rstr->elem_size;
  return RestrictionOffsets(rstr)[e + 1] - RestrictionOffsets(rstr)[e];
}

// The most nodes, or points, that any element has.
static inline CeedInt RestrictionWidth(CeedElemRestriction rstr) {
  return rstr->type == CEED_RESTRICTION_POINTS ? rstr->max_points : rstr->elem_size;
}

// The L-vector index of node (or point) `n` of component `c` of element `e`.
static inline CeedSize RestrictionIndex(CeedElemRestriction rstr, CeedInt e, CeedInt c, CeedInt n) {
  if (rstr->type == CEED_RESTRICTION_STRIDED) {
    return n * rstr->l_strides.node + c * rstr->l_strides.comp + e * rstr->l_strides.elem;
  }
  const CeedInt *offsets = RestrictionOffsets(rstr);

  if (rstr->type == CEED_RESTRICTION_POINTS) return (CeedSize)offsets[offsets[e] + n] * rstr->num_comp + c;
  return offsets[(CeedSize)e * rstr->elem_size + n] + (CeedSize)c * rstr->comp_stride;
}

// Entry (row, column) of the transform of element `e`. The entry is zero unless |row - column| <= 1 and both are nodes.
static inline int RestrictionCoefficient(CeedElemRestriction rstr, CeedInt e, CeedInt row, CeedInt column) {
  const CeedSize node = (CeedSize)e * rstr->elem_size + row;

  if (rstr->orientation == ORIENTATION_NONE) return row == column;
  if (row < 0 || column < 0 || row >= rstr->elem_size || column >= rstr->elem_size) return 0;
  if (rstr->orientation == ORIENTATION_SIGNS) {
    return row != column ? 0 : ((const bool *)RestrictionOrientations(rstr))[node] ? -1 : 1;
  }
  if (column < row - 1 || column > row + 1) return 0;
  const int coefficient = (int)((const CeedInt8 *)RestrictionOrientations(rstr))[3 * node + 1 + column - row];

  return rstr->orientation == ORIENTATION_TRIDIAGONAL_UNSIGNED && coefficient < 0 ? -coefficient : coefficient;
}

// Where the point block of a node starts in an assembled point-block diagonal.
CeedSize RestrictionPointBlockStart(CeedElemRestriction rstr, CeedInt e, CeedInt n);
