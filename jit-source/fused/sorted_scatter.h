// The sorted scatter issues a batch's atomicAdds in the order of their addresses. An atomic instruction costs L2 one
// step for each sector that it touches, and for light operators these steps are the limit. Most meshes number all
// batches alike, so the plan sorts the nodes of one sample batch by address, pairs the nodes that coincide, and uses
// that order for all. The kernel checks each pair, so a batch that is numbered otherwise is only slower.
#pragma once

#include "jit-source/fused/batch.h"

// The table has two rows, for the first and the second node of each pair. An entry holds the node's number in the batch
// in its upper half and its place in shared memory in its lower half; all ones stand for no node.
typedef struct JIT_BY_VALUE {
  Nodes                      nodes;
  JIT_GLOBAL const unsigned *table;
  int                        num_pairs;  // A literal.
} SortedScatter;

JIT_INLINE int NumPairRounds(Batch batch, SortedScatter sorted) {
  return BatchNumRounds(batch, sorted.num_pairs * sorted.nodes.num_comp);
}

// A thread takes one component of one pair. Interlaced components run fastest.
JIT_INLINE unsigned PairOf(Batch batch, SortedScatter sorted, int round) {
  return sorted.nodes.is_interlaced ? BatchItem(batch, round) / sorted.nodes.num_comp
                                    : BatchItem(batch, round) % sorted.num_pairs;
}

JIT_INLINE unsigned ComponentOf(Batch batch, SortedScatter sorted, int round) {
  return sorted.nodes.is_interlaced ? BatchItem(batch, round) % sorted.nodes.num_comp
                                    : BatchItem(batch, round) / sorted.num_pairs;
}

// The address of a node's offset, with nodes counted straight through the batch.
JIT_INLINE JIT_GLOBAL const int *OffsetAddress(Batch batch, Restriction r, unsigned node) {
  if (!batch.mesh.is_reordered) return r.offsets + (JitSize)batch.first * r.elem_size + node;
  return r.offsets + (JitSize)BatchElement(batch, node / r.elem_size) * r.elem_size + node % r.elem_size;
}

// Loads two entries and their offsets for each round. A node that does not exist gets a negative offset.
JIT_INLINE void FindPairs(Batch batch, SortedScatter sorted, Restriction r, unsigned *r_entries, int *r_offsets) {
  JIT_UNROLL for (int i = 0; i < 2 * NumPairRounds(batch, sorted); i++) {
    const bool has_pair = BatchHasItem(batch, i / 2, sorted.num_pairs * sorted.nodes.num_comp);

    r_entries[i] = has_pair ? sorted.table[i % 2 * sorted.num_pairs + PairOf(batch, sorted, i / 2)] : ~0u;
  }
  JIT_UNROLL for (int i = 0; i < 2 * NumPairRounds(batch, sorted); i++) {
    const unsigned node = r_entries[i] >> 16;

    r_offsets[i] = node < batch.num_live * r.elem_size ? JitLoadIntNow(OffsetAddress(batch, r, node)) : -1;
  }
}

JIT_INLINE void ScatterPairs(Batch batch, SortedScatter sorted, Scatter s, JIT_SHARED const CeedScalar *s_nodes,
                             int comp_stride, const unsigned *r_entries, const int *r_offsets) {
  JIT_UNROLL for (int round = 0; round < NumPairRounds(batch, sorted); round++) {
    const int                    c = sorted.nodes.num_comp > 1 ? ComponentOf(batch, sorted, round) : 0;
    const int                    a = r_offsets[2 * round], b = r_offsets[2 * round + 1];
    JIT_SHARED const CeedScalar *s_comp = s_nodes + c * comp_stride;
    const CeedScalar             first  = a >= 0 ? s_comp[r_entries[2 * round] & 0xffff] : 0;
    const CeedScalar             second = b >= 0 ? s_comp[r_entries[2 * round + 1] & 0xffff] : 0;

    if (a >= 0) JitAtomicAdd(s.v + c * s.r.comp_stride + a, a == b ? first + second : first);
    if (b >= 0 && a != b) JitAtomicAdd(s.v + c * s.r.comp_stride + b, second);
  }
}
