// A restriction alone: a batch's values go from one layout to another through registers or shared memory. One side is
// strided, and has no orientation. All of a thread's loads are in flight before its first store. Define
// THREAD_VALUES, the most values that a thread takes, first.
#pragma once

#include "jit-source/fused/sorted_scatter.h"

JIT_INLINE void ShareValues(Batch batch, Nodes nodes, const CeedScalar *r_values, JIT_SHARED CeedScalar *s_values) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes); round++) s_values[BatchItem(batch, round)] =
      r_values[round];
  JIT_BARRIER();
}

// GatherNodes for an orientation that mixes nodes. Neighbouring nodes must go to neighbouring threads, which exchange
// them through shared memory, so each is gathered once.
JIT_INLINE void GatherMixed(Batch batch, Nodes nodes, Restriction r, JIT_GLOBAL const CeedScalar *u,
                            const int *r_offsets, JIT_SHARED CeedScalar *s_values, CeedScalar *r_values) {
  int r_bands[THREAD_VALUES];

  FindBands(batch, nodes, r, r_bands);
  GatherNodes(batch, nodes, Unoriented(r), u, r_offsets, r_values);
  ShareValues(batch, nodes, r_values, s_values);
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes); round++) {
    const NodeLine               line = NodeLineOf(batch, nodes, round);
    JIT_SHARED const CeedScalar *s_at = s_values + BatchItem(batch, round);

    r_values[round] = RestrictionOrient(r, r_bands[round], line.node, s_at[-(line.node > 0)], r_values[round],
                                        s_at[line.is_live && line.node + 1 < r.elem_size]);
  }
}

// Applies the transpose of the output's orientation to values from a strided `u`, so that each needs one plain sum.
JIT_INLINE void UnorientValues(Batch batch, Nodes nodes, Restriction r, JIT_GLOBAL const CeedScalar *u, Restriction out,
                               CeedScalar *r_values) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes) && out.orientation; round++) {
    const NodeLine line = NodeLineOf(batch, nodes, round);
    const int      e = line.source, n = line.node;

    r_values[round] = RestrictionUnorient(out, e, n, RestrictionRead(r, u, e, line.c, n - (n > 0)), r_values[round],
                                          RestrictionRead(r, u, e, line.c, n + (n + 1 < out.elem_size)));
  }
}

// An exclusive sum loads its old values here, since no load may pass the store before it. The scatter that is returned
// then overwrites.
JIT_INLINE Scatter AddOldValues(Batch batch, Nodes nodes, Scatter scatter, CeedScalar *r_values) {
  if (!scatter.is_exclusive) return scatter;
  if (!scatter.overwrite) {
    JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes); round++) {
      const NodeLine line = NodeLineOf(batch, nodes, round);

      if (line.is_live) r_values[round] += scatter.v[RestrictionIndex(scatter.r, line.source, line.c, line.node)];
    }
  }
  scatter.overwrite = true;
  return scatter;
}

JIT_INLINE void TransferNodes(Batch batch, Nodes nodes, Restriction r, JIT_GLOBAL const CeedScalar *u, Scatter scatter,
                              JIT_SHARED CeedScalar *s_values) {
  int        r_offsets[THREAD_VALUES], r_out_offsets[THREAD_VALUES];
  CeedScalar r_values[THREAD_VALUES];

  FindNodes(batch, nodes, r, r_offsets);
  FindNodes(batch, nodes, scatter.r, r_out_offsets);
  if (RestrictionMixesNodes(r)) GatherMixed(batch, nodes, r, u, r_offsets, s_values, r_values);
  else GatherNodes(batch, nodes, r, u, r_offsets, r_values);
  UnorientValues(batch, nodes, r, u, scatter.r, r_values);
  scatter.r = Unoriented(scatter.r);
  scatter   = AddOldValues(batch, nodes, scatter, r_values);
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes); round++) {
    const NodeLine line = NodeLineOf(batch, nodes, round);

    if (line.is_live) ScatterNode(scatter, nodes, line, 0, r_out_offsets[round], r_values[round]);
  }
}

// Reads a strided `u` in its own order, and sums it in the order of the output's addresses.
JIT_INLINE void TransferPairs(Batch batch, Restriction r, JIT_GLOBAL const CeedScalar *u, SortedScatter sorted,
                              Scatter scatter, JIT_SHARED CeedScalar *s_values, const unsigned *r_entries,
                              const int *r_pair_offsets) {
  const Nodes rows = {r.num_comp, r.elem_size, 1, 1, false};
  CeedScalar  r_values[THREAD_VALUES];

  GatherNodes(batch, rows, r, u, 0, r_values);
  UnorientValues(batch, rows, r, u, scatter.r, r_values);
  ShareValues(batch, rows, r_values, s_values);
  ScatterPairs(batch, sorted, scatter, s_values, batch.size * r.elem_size, r_entries, r_pair_offsets);
}
