// The fields that have no basis, and so go straight between memory and the points of a column.
#pragma once

#include "jit-source/common/components.h"
#include "jit-source/fused/batch.h"

// Prefetches the batch's point data into L2. For consecutive elements it lies in `num_ranges` contiguous ranges. The
// data is needed last and is most of the traffic, so it can travel while the nodes are gathered and contracted.
JIT_INLINE void PrefetchPoints(Batch batch, Restriction r, JIT_GLOBAL const void *array, int entry_bytes,
                               int num_ranges, ComponentMask skipped) {
  const int elem_bytes = (int)(r.elem_stride * entry_bytes), from_last = batch.num_threads - 1 - JIT_THREAD;
  const int num_parts = batch.mesh.is_reordered ? batch.num_live : 1,
            part_size = batch.mesh.is_reordered ? 1 : batch.num_live;

  // The last warp has the least to gather.
  if (from_last >= num_parts) return;
  JIT_UNROLL for (int range = 0; range < num_ranges; range++) {
    if (HasComponent(skipped, range)) continue;
    const JitSize first = RestrictionIndex(r, BatchElement(batch, batch.mesh.is_reordered ? from_last : 0), range, 0);

    JitPrefetchRange((JIT_GLOBAL const char *)array + entry_bytes * first, part_size * elem_bytes);
  }
}

// Data that one warp uses up should not push nodes out of the cache. With none, a plain load is faster.
JIT_INLINE bool IsReadOnce(Batch batch, Restriction r) {
  return !batch.mesh.is_streamed && r.node_stride == 1 && r.elem_stride != 0;
}

// ReadPoint and ScatterPoint serve point `k` of a column.
JIT_INLINE void ReadPoint(Batch batch, Column column, int k, Restriction r, JIT_GLOBAL const CeedScalar *u,
                          CeedScalar *r_values) {
  const int e = BatchElement(batch, column.e);

  JIT_UNROLL for (int c = 0; c < r.num_comp; c++) {
    if (r.kind != RESTRICTION_STRIDED) {
      r_values[c] = RestrictionRead(r, u, e, c, column.q + k * column.step);
      continue;
    }
    JIT_GLOBAL const CeedScalar *value = u + RestrictionIndex(r, e, c, column.q) + k * column.step * r.node_stride;

    r_values[c] = IsReadOnce(batch, r) ? JitLoadOnce(value) : *value;
  }
}

JIT_INLINE void ScatterPoint(Batch batch, Column column, int k, Scatter s, const CeedScalar *r_values) {
  const int e = BatchElement(batch, column.e), q = column.q + k * column.step;

  JIT_UNROLL for (int c = 0; c < s.r.num_comp; c++)
      ScatterValue(s, e, c, q, s.v + RestrictionIndex(s.r, e, c, q), r_values[c]);
}
