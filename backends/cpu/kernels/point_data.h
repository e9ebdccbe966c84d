// Kernels that move an element's points between an L-vector, where a point's components are adjacent, and a row for
// each component. They read the restriction's own list, so new points need no preparation.
#pragma once

#include "backends/cpu/kernels/transfer.h"

// Moves `size` components of a vector of points, which start at `starts` in the L-vector.
INLINE void MoveComponents(int size, bool is_gather, bool add, const CeedSize *starts, CeedSize row_length,
                           const CeedScalar *from, CeedScalar *to) {
  const CeedScalar *sources[LANES];
  CeedScalar       *targets[LANES];
  Lanes             v[MAX_LANE_PIECE];

  if (is_gather) {
    UNROLLED for (int l = 0; l < LANES; l++) sources[l] = from + starts[l];
    LoadTransposed(size, sources, v);
    UNROLLED for (int j = 0; j < size; j++) Store(to + j * row_length, v[j]);
  } else {
    UNROLLED for (int j = 0; j < size; j++) sources[j]  = from + j * row_length;
    UNROLLED for (int l = 0; l < LANES; l++) targets[l] = to + starts[l];
    StoreTransposed(size, add, sources, targets);
  }
}

// Moves the vector of points from `first` on. Lanes past the last point repeat it.
INLINE void MovePoints(bool is_gather, bool add, const PointList *list, CeedSize first, const CeedScalar *from,
                       CeedScalar *to) {
  const CeedSize length = list->row_length, from_step = is_gather ? 1 : length, to_step = is_gather ? length : 1;
  CeedSize       starts[LANES], count = list->num_comp;

  UNROLLED for (int l = 0; l < LANES; l++) {
    starts[l] = list->indices[is_gather ? SizeMin(first + l, list->count - 1) : first + l] * list->point_stride;
    HIDE_ADDRESS(starts[l]);
  }
  ROLLED for (; count >= MAX_LANE_PIECE; count -= MAX_LANE_PIECE) {
    MoveComponents(MAX_LANE_PIECE, is_gather, add, starts, length, from, to);
    from += MAX_LANE_PIECE * from_step, to += MAX_LANE_PIECE * to_step;
    HIDE_ADDRESS(from);
    HIDE_ADDRESS(to);
  }
  if (count & 2) MoveComponents(2, is_gather, add, starts, length, from, to), from += 2 * from_step, to += 2 * to_step;
  if (count & 1) MoveComponents(1, is_gather, add, starts, length, from, to);
}

// Prefetches for the vector of points that lies `list->lead` after `first`, as if its points were adjacent.
INLINE void PrefetchPoints(const PointList *list, CeedSize first, const CeedScalar *values) {
  const uintptr_t start =
      (uintptr_t)(values + list->indices[SizeMin(first, list->count - 1) + list->lead] * list->point_stride);

  ROLLED for (CeedSize k = 0; k < list->point_stride * VECTOR_BYTES; k += CACHE_LINE) PREFETCH_LINE(start + k);
}

static void GatherPoints(const PointList *list, const CeedScalar *from, CeedScalar *restrict to) {
  for (CeedSize q = 0; q < list->row_length; q += LANES) {
    if (list->lead) PrefetchPoints(list, q, from);
    MovePoints(true, false, list, q, from, to + q);
  }
}

INLINE void ScatterPointsAs(bool add, const PointList *list, const CeedScalar *from, CeedScalar *restrict to) {
  CeedSize q = 0;

  for (; q + LANES <= list->count; q += LANES) MovePoints(false, add, list, q, from + q, to);
  for (; q < list->count; q++) {
    CeedScalar *point = to + list->indices[q] * list->point_stride;

    ROLLED for (CeedSize c = 0; c < list->num_comp; c++) MovePart(1, add, from + c * list->row_length + q, point + c);
  }
}

static void ScatterPoints(const PointList *list, bool add, const CeedScalar *from, CeedScalar *to) {
  if (add) ScatterPointsAs(true, list, from, to);
  else ScatterPointsAs(false, list, from, to);
}
