// What all fused kernels share: a block's batch of elements, and how its threads divide the nodes and the points.
#pragma once

#include "jit-source/common/intrinsics.h"
#include "jit-source/fused/scatter.h"

typedef struct JIT_BY_VALUE {
  int  first_elem, num_elem;  // The elements that this launch takes. In a whole operator the first is a literal 0.
  bool is_reordered;          // A literal.
  JIT_GLOBAL const int *element_order;  // The elements, in the order in which the kernel takes them.
  bool                  is_streamed;    // A literal: all fields are strided point data.
} Mesh;

typedef struct JIT_BY_VALUE {
  int  size, num_threads;  // Literals.
  int  first, num_live;    // Positions in the element order. The last batch may have fewer live elements than its size.
  Mesh mesh;
} Batch;

JIT_INLINE Batch BatchOfBlock(int block, int size, int num_threads, Mesh mesh) {
  const int   first = mesh.first_elem + block * size, rest = mesh.num_elem - block * size;
  const Batch batch = {size, num_threads, first, size == 1 || rest > size ? size : rest, mesh};

  return batch;
}

// The mesh's number for element `e` of the batch, which must be live.
JIT_INLINE int BatchElement(Batch batch, int e) {
  return batch.mesh.is_reordered ? batch.mesh.element_order[batch.first + e] : batch.first + e;
}

// A stage deals its items to the threads in rounds, so that idle threads make up whole warps.
JIT_INLINE int BatchNumRounds(Batch batch, int num_items) {
  return (num_items + batch.num_threads - 1) / batch.num_threads;
}

JIT_INLINE unsigned BatchItem(Batch batch, int round) { return round * batch.num_threads + JIT_THREAD; }

// Whether this thread has an item in this round. The compiler sees that all rounds but the last are full.
JIT_INLINE bool BatchHasItem(Batch batch, int round, int num_items) {
  return (round + 1) * batch.num_threads <= num_items || BatchItem(batch, round) < num_items;
}

// How threads divide the nodes of an evaluation: into lines of `length` nodes that are `step` apart.
typedef struct JIT_BY_VALUE {
  int  num_comp, num_nodes, length, step;
  bool is_interlaced;
} Nodes;

typedef struct JIT_BY_VALUE {
  int  e, c, index;  // The element in the batch, the component, and the line's number within the component.
  int  node;         // The line's first node.
  bool is_live;
  int  source;  // The element of the mesh; if the line is not live, one that is safe to read.
} NodeLine;

JIT_INLINE int NumNodeLines(Batch batch, Nodes nodes) {
  return batch.size * nodes.num_comp * nodes.num_nodes / nodes.length;
}
JIT_INLINE int NumNodeRounds(Batch batch, Nodes nodes) { return BatchNumRounds(batch, NumNodeLines(batch, nodes)); }

// Neighbouring threads get neighbouring addresses: where components are interlaced, they range fastest.
JIT_INLINE NodeLine NodeLineOf(Batch batch, Nodes nodes, int round) {
  const unsigned count = nodes.num_nodes / nodes.length, num_comp = nodes.num_comp, item = BatchItem(batch, round);
  const unsigned rest = nodes.is_interlaced ? item / num_comp : item, index = rest % count;
  NodeLine       line;

  line.e       = nodes.is_interlaced || num_comp == 1 ? rest / count : rest / count % batch.size;
  line.c       = (nodes.is_interlaced ? item : rest / count / batch.size) % num_comp;
  line.index   = index;
  line.node    = index + index / nodes.step * nodes.step * (nodes.length - 1);
  line.is_live = BatchHasItem(batch, round, NumNodeLines(batch, nodes)) && line.e < batch.num_live;
  line.source  = BatchElement(batch, line.is_live ? line.e : 0);
  return line;
}

// Loads the offsets of a thread's nodes. FindNodes and GatherNodes have no branch, so the loads of all rounds and all
// evaluations are in flight together.
JIT_INLINE void FindNodes(Batch batch, Nodes nodes, Restriction r, int *r_offsets) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes); round++) {
    const NodeLine line = NodeLineOf(batch, nodes, round);

    JIT_UNROLL for (int i = 0; i < nodes.length; i++) {
      r_offsets[round * nodes.length + i] =
          r.kind == RESTRICTION_STRIDED
              ? 0
              : JitLoadIntNow(r.offsets + ((JitSize)line.source * r.elem_size + line.node) + i * nodes.step);
    }
  }
}

// Loads the rows of an orientation that mixes nodes, one for each round.
JIT_INLINE void FindBands(Batch batch, Nodes nodes, Restriction r, int *r_bands) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, nodes); round++) {
    const NodeLine line = NodeLineOf(batch, nodes, round);

    r_bands[round] = RestrictionBands(r, line.source, line.node);
  }
}

JIT_INLINE void GatherNodes(Batch batch, Nodes nodes, Restriction r, JIT_GLOBAL const CeedScalar *u,
                            const int *r_offsets, CeedScalar *r_nodes) {
  JIT_UNROLL for (int i = 0; i < NumNodeRounds(batch, nodes) * nodes.length; i++) {
    const NodeLine line = NodeLineOf(batch, nodes, i / nodes.length);
    const int      e = line.source, n = line.node + i % nodes.length * nodes.step;

    if (r.kind == RESTRICTION_STRIDED || RestrictionMixesNodes(r)) {
      r_nodes[i] = RestrictionRead(r, u, e, line.c, n);
    } else {
      r_nodes[i] = RestrictionCoefficient(r, e, n, 0) * JitLoadNow(u + line.c * r.comp_stride + r_offsets[i]);
    }
  }
}

// Scatters node `i` of a line, with the offset that FindNodes gave it.
JIT_INLINE void ScatterNode(Scatter s, Nodes nodes, NodeLine line, int i, int offset, CeedScalar value) {
  const int  n          = line.node + i * nodes.step;
  const bool is_strided = s.r.kind == RESTRICTION_STRIDED;

  ScatterValue(s, line.source, line.c, n,
               is_strided
                   ? s.v + RestrictionIndex(s.r, line.source, line.c, line.node) + i * nodes.step * s.r.node_stride
                   : s.v + line.c * s.r.comp_stride + offset,
               value);
}

// Prefetches into L2 the offsets of the batch that is `distance` further on, and so starts about when this one ends.
JIT_INLINE void PrefetchOffsets(Batch batch, Restriction r, int distance) {
  const JitSize first = batch.first + (JitSize)distance * batch.size;

  if (batch.mesh.is_reordered || JIT_THREAD != batch.num_threads - 1 || first + batch.size > batch.mesh.num_elem)
    return;
  JitPrefetchRange(r.offsets + first * r.elem_size, batch.size * r.elem_size * (int)sizeof(int));
}

// The points that one thread takes through the QFunction together: q, q + step, and so on.
typedef struct JIT_BY_VALUE {
  int e, q, length, step;
} Column;

JIT_INLINE Column ColumnOf(unsigned item, int length, int num_points) {
  const int    step   = num_points / length;
  const Column column = {(int)(item / step), (int)(item % step), length, step};

  return column;
}
