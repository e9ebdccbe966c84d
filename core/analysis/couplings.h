// What an exact diagonal needs beyond the diagonals of the element matrices.
//
// Let A_e = B_out^T D B_in be an element's matrix for one input and one output group, before any orientation T. Their
// contribution to the operator's diagonal, or of its point blocks, is the sum of two parts:
//
// 1. Only if `is_aligned`: each entry of A_e that couples node i with itself goes to each node m, times
//    RestrictionCoefficient(rstr, e, i, m) squared. Without tridiagonal orientations, that is simply to node i.
// 2. Each listed coupling adds `coefficient` times one entry of A_e to `destination`.
//
// The list is empty for ordinary meshes. Couplings arise from nodes that an element lists twice, from tridiagonal
// orientations that mix nodes, and from the entries that two different restrictions have in common.
#pragma once

#include "core/problem.h"

typedef struct {
  CeedSize destination;  // In the assembled vector.
  CeedInt  elem, out_comp, out_node, in_comp, in_node;
  CeedInt  coefficient;
} Coupling;

typedef struct {
  bool      is_aligned;  // The two restrictions are the same map.
  Coupling *list;        // By ascending element. Entries and destinations may repeat.
  CeedSize  count;
} Couplings;

// `action` is ACTION_DIAGONAL or ACTION_POINT_BLOCK. The search is one pass over the offsets, with memory for one
// element. The caller releases `list` with `free`. On failure, `*couplings` is empty.
int CouplingsFind(Action action, CeedElemRestriction in, CeedElemRestriction out, Couplings *couplings);
