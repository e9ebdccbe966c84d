// A restriction alone: a batch's values go from one layout to another through registers or shared memory.
#pragma once

#include "jit-source/fused/sorted_scatter.h"

// All of a thread's loads are in flight before its first store. `r_offsets` has room for two offsets for each value.
JIT_INLINE void TransferNodes(Batch batch, Nodes nodes, Restriction r, JIT_GLOBAL const CeedScalar *u, Scatter scatter,
                              int *r_offsets, CeedScalar *r_values) {
  int *r_out_offsets = r_offsets + NumNodeRounds(batch, nodes);

  FindNodes(batch, nodes, r, r_offsets);
  FindNodes(batch, nodes, scatter.r, r_out_offsets);
  GatherNodes(batch, nodes, r, u, r_offsets, r_values);
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes); round++) {
    const NodeLine line = NodeLineOf(batch, nodes, round);

    if (line.is_live) ScatterNode(scatter, nodes, line, 0, r_out_offsets[round], r_values[round]);
  }
}

// Reads a strided `u` in its own order, and sums it in the order of the output's addresses.
JIT_INLINE void TransferPairs(Batch batch, Restriction r, JIT_GLOBAL const CeedScalar *u, SortedScatter sorted,
                              Scatter scatter, JIT_SHARED CeedScalar *s_values, CeedScalar *r_values,
                              const unsigned *r_entries, const int *r_pair_offsets) {
  const Nodes rows = {r.num_comp, r.elem_size, 1, 1, false};

  GatherNodes(batch, rows, r, u, 0, r_values);
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, rows); round++) s_values[BatchItem(batch, round)] =
      r_values[round];
  JIT_BARRIER();
  ScatterPairs(batch, sorted, scatter, s_values, batch.size * r.elem_size, r_entries, r_pair_offsets);
}
