// A restriction alone: a batch's values go from one layout to another through registers.
#pragma once

#include "jit-source/fused/batch.h"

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
