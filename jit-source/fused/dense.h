// Bases that arrive as dense matrices, for a batch of elements. Nodal values and values at points both lie in shared
// memory. Going from one to the other is a matrix product, or sum factorisation if the generator defines USES_FACTORS
// and gives the evaluation its blocks.
#pragma once

#include "jit-source/fused/point_data.h"
#include "jit-source/fused/product.h"
#ifdef USES_FACTORS
#include "jit-source/fused/kronecker.h"
#endif

// Where an evaluation's nodes lie in shared memory. Threads gather and scatter them in the caller's order, in which
// neighbours are close in memory and orientations apply. Blocks and classes of nodes need another order.
typedef struct JIT_BY_VALUE {
  int                              elem_stride, comp_stride;
  JIT_SHARED CeedScalar           *s_start;
  bool                             is_permuted, is_scaled;
  JIT_GLOBAL const unsigned short *places;  // Both are by the caller's node.
  JIT_GLOBAL const CeedScalar     *scales;
} Placement;

// An evaluation holds the fields that share one vector, restriction and basis, and so one gather. All members but the
// pointers are literals.
typedef struct JIT_BY_VALUE {
  Nodes     nodes;  // Each line is a single node.
  Placement placement;
  int       num_points, value_directions, derivative_directions;
  // For a product, an element's points are [component][direction][point], with the values before the derivative.
  JIT_SHARED CeedScalar *s_points;
#ifdef USES_FACTORS
  bool         is_factorised;
  const Block *blocks;
#endif
} Evaluation;

JIT_INLINE int NumDirections(Evaluation eval) { return eval.value_directions + eval.derivative_directions; }

JIT_INLINE Product ProductOf(Evaluation eval, bool is_transposed, JIT_GLOBAL const CeedScalar *matrix, bool skips_zeros,
                             JIT_GLOBAL const unsigned short *next_tiles) {
  const int              size    = NumDirections(eval) * eval.num_points;
  JIT_SHARED CeedScalar *s_nodes = eval.placement.s_start;
  const Product          product = {is_transposed ? eval.nodes.num_nodes : size,
                           is_transposed ? size : eval.nodes.num_nodes,
                           eval.nodes.num_comp,
                           eval.placement.elem_stride,
                           matrix,
                           is_transposed,
                           skips_zeros,
                           next_tiles,
                           is_transposed ? eval.s_points : s_nodes,
                           is_transposed ? s_nodes : eval.s_points};

  return product;
}

// ---- The nodes ----

JIT_INLINE JIT_SHARED CeedScalar *NodeAddress(Placement p, NodeLine line, int n) {
  return p.s_start + line.e * p.elem_stride + line.c * p.comp_stride + (p.is_permuted ? p.places[n] : n);
}

JIT_INLINE CeedScalar NodeScale(Placement p, int n) { return p.is_scaled ? p.scales[n] : 1; }
JIT_INLINE CeedScalar NodeValue(Placement p, NodeLine line, int n) {
  return NodeScale(p, n) * *NodeAddress(p, line, n);
}

// Applies an orientation that mixes nodes to values that were gathered without it. Finding the neighbours in shared
// memory saves two of every three gathers. `r_bands` has room for an int in each round.
JIT_INLINE void MixNodes(Batch batch, Evaluation eval, Restriction r, int *r_bands, CeedScalar *r_nodes) {
  FindBands(batch, eval.nodes, r, r_bands);
  JIT_UNROLL for (int round = NumNodeRounds(batch, eval.nodes) - 1; round >= 0; round--) {
    const NodeLine line = NodeLineOf(batch, eval.nodes, round);

    if (BatchHasItem(batch, round, NumNodeLines(batch, eval.nodes)))
      *NodeAddress(eval.placement, line, line.node) = r_nodes[round];
  }
  JIT_BARRIER();
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, eval.nodes); round++) {
    NodeLine  line = NodeLineOf(batch, eval.nodes, round);
    const int n    = line.node;

    if (!line.is_live) line.e = 0;
    r_nodes[round] = RestrictionOrient(r, r_bands[round], n, *NodeAddress(eval.placement, line, n - (n > 0)),
                                       r_nodes[round], *NodeAddress(eval.placement, line, n + (n + 1 < r.elem_size)));
  }
  JIT_BARRIER();
}

// The round that may be partial comes first: the compiler moves its loads here, where they still overlap the others.
JIT_INLINE void ShareNodes(Batch batch, Evaluation eval, const CeedScalar *r_nodes) {
  JIT_UNROLL for (int round = NumNodeRounds(batch, eval.nodes) - 1; round >= 0; round--) {
    const NodeLine line = NodeLineOf(batch, eval.nodes, round);

    if (BatchHasItem(batch, round, NumNodeLines(batch, eval.nodes)))
      *NodeAddress(eval.placement, line, line.node) = NodeScale(eval.placement, line.node) * r_nodes[round];
  }
}

// The line's entry of the E-vector, with its orientation undone. Doing that here gives a node one atomic sum where an
// orientation that mixes nodes would give it three.
JIT_INLINE CeedScalar UnorientedValue(Placement p, Restriction r, NodeLine line) {
  const int  n     = line.node;
  const bool mixes = RestrictionMixesNodes(r);

  return RestrictionUnorient(r, line.source, n, mixes ? NodeValue(p, line, n - (n > 0)) : 0, NodeValue(p, line, n),
                             mixes ? NodeValue(p, line, n + (n + 1 < r.elem_size)) : 0);
}

// A few rounds read their values with no branch, so that their loads are in flight together.
JIT_INLINE void ScatterNodes(Batch batch, Evaluation eval, Scatter scatter, const int *r_offsets) {
  enum { ROUNDS_IN_FLIGHT = 4 };
  const Restriction r          = scatter.r;
  const int         num_rounds = NumNodeRounds(batch, eval.nodes);
  CeedScalar        r_values[ROUNDS_IN_FLIGHT];

  scatter.r = Unoriented(r);
  JIT_UNROLL for (int first = 0; first < num_rounds; first += ROUNDS_IN_FLIGHT) {
    JIT_UNROLL for (int i = 0; i < ROUNDS_IN_FLIGHT; i++) {
      NodeLine line = NodeLineOf(batch, eval.nodes, first + i);

      if (!line.is_live) line.e = 0;
      if (first + i < num_rounds) r_values[i] = UnorientedValue(eval.placement, r, line);
    }
    JIT_UNROLL for (int i = 0; i < ROUNDS_IN_FLIGHT; i++) {
      const NodeLine line = NodeLineOf(batch, eval.nodes, first + i);

      if (first + i < num_rounds && line.is_live)
        ScatterNode(scatter, eval.nodes, line, 0, r_offsets[first + i], r_values[i]);
    }
  }
}

// ---- The points. A column is one point here, which needs neither a range nor a stride. ----

// Entry `i` of the evaluation's fields.
JIT_INLINE JIT_SHARED CeedScalar *PointAddress(Evaluation eval, Column column, int i) {
  const int c = i % eval.nodes.num_comp, direction = i / eval.nodes.num_comp;

  return eval.s_points + column.e * eval.placement.elem_stride +
         (c * NumDirections(eval) + direction) * eval.num_points + column.q;
}

#ifdef USES_FACTORS
JIT_INLINE int PointOffset(Evaluation eval, Column column, int c) {
  return column.e * eval.placement.elem_stride + c * eval.placement.comp_stride +
         PlaceInElement(&eval.blocks[0], column.q);
}

// The blocks are named one by one, so that their members are literals before any loop is unrolled.
JIT_INLINE void ReadBlocks(Evaluation eval, Column column, CeedScalar *r_values, CeedScalar *r_derivative) {
  const int num_comp = eval.nodes.num_comp;

  StartSums(num_comp * eval.value_directions, r_values);
  StartSums(num_comp * eval.derivative_directions, r_derivative);
  JIT_UNROLL for (int c = 0; c < num_comp; c++) {
    AddBlock(&eval.blocks[0], PointOffset(eval, column, c), num_comp, r_values + c, r_derivative + c);
    AddBlock(&eval.blocks[1], PointOffset(eval, column, c), num_comp, r_values + c, r_derivative + c);
    AddBlock(&eval.blocks[2], PointOffset(eval, column, c), num_comp, r_values + c, r_derivative + c);
  }
}

JIT_INLINE void WriteBlocks(Evaluation eval, Column column, const CeedScalar *r_values,
                            const CeedScalar *r_derivative) {
  const int num_comp = eval.nodes.num_comp;

  JIT_UNROLL for (int c = 0; c < num_comp; c++) {
    WriteBlock(&eval.blocks[0], PointOffset(eval, column, c), num_comp, r_values + c, r_derivative + c);
    WriteBlock(&eval.blocks[1], PointOffset(eval, column, c), num_comp, r_values + c, r_derivative + c);
    WriteBlock(&eval.blocks[2], PointOffset(eval, column, c), num_comp, r_values + c, r_derivative + c);
  }
}
#endif

JIT_INLINE void ReadColumn(Evaluation eval, Column column, int first, int end, CeedScalar *r_values,
                           CeedScalar *r_derivative, int stride) {
  const int split = eval.nodes.num_comp * eval.value_directions;

#ifdef USES_FACTORS
  if (eval.is_factorised) {
    ReadBlocks(eval, column, r_values, r_derivative);
    return;
  }
#endif
  JIT_UNROLL for (int i = 0; i < eval.nodes.num_comp * NumDirections(eval); i++) {
    *(i < split ? r_values + i : r_derivative + i - split) = *PointAddress(eval, column, i);
  }
}

// Outputs may lie where inputs did, since a thread writes only the places that it alone has read.
JIT_INLINE void WriteColumn(Evaluation eval, Column column, const CeedScalar *r_values, const CeedScalar *r_derivative,
                            int stride) {
  const int split = eval.nodes.num_comp * eval.value_directions;

#ifdef USES_FACTORS
  if (eval.is_factorised) {
    WriteBlocks(eval, column, r_values, r_derivative);
    return;
  }
#endif
  JIT_UNROLL for (int i = 0; i < eval.nodes.num_comp * NumDirections(eval); i++) {
    *PointAddress(eval, column, i) = i < split ? r_values[i] : r_derivative[i - split];
  }
}
