// Bases with no tensor structure, for a batch of elements. Nodal values and values at points both lie in shared memory,
// and going from one to the other is a matrix product with a column for each component of each element.
#pragma once

#include "jit-source/fused/point_data.h"

// An evaluation holds the fields that share one vector, restriction and basis, and so one gather. All members but the
// pointers are literals. An element's nodes are [component][node] and its points [component][direction][point], where
// the directions of the values come before those of the derivative.
typedef struct {
  Nodes                  nodes;  // Each line is a single node.
  int                    num_points, value_directions, derivative_directions;
  int                    elem_stride;
  JIT_SHARED CeedScalar *s_nodes, *s_points;
} Evaluation;

// A matrix is stored as tiles, row of tiles after row of tiles, each row-major and padded with zeros.
enum { TILE_ROWS = 16, TILE_DEPTH = 4, TILE_SIZE = TILE_ROWS * TILE_DEPTH };

// The most columns that a thread, or tiles of columns that a warp, multiplies at once; and the tiles loaded at once.
enum { MAX_WIDTH = 8, TILES_IN_FLIGHT = 4 };

// out = matrix * in, for each component of each element.
typedef struct {
  int                          num_rows, depth, num_comp, elem_stride;
  JIT_GLOBAL const CeedScalar *tiles;
  JIT_SHARED const CeedScalar *s_in;
  JIT_SHARED CeedScalar       *s_out;
} Product;

JIT_INLINE int NumDirections(Evaluation eval) { return eval.value_directions + eval.derivative_directions; }
JIT_INLINE int NumDepthTiles(Product p) { return (p.depth + TILE_DEPTH - 1) / TILE_DEPTH; }

JIT_INLINE Product ProductOf(Evaluation eval, JIT_GLOBAL const CeedScalar *tiles, bool is_transposed) {
  const int     size      = NumDirections(eval) * eval.num_points;
  const Product to_points = {size,  eval.nodes.num_nodes, eval.nodes.num_comp, eval.elem_stride,
                             tiles, eval.s_nodes,         eval.s_points};
  const Product to_nodes  = {eval.nodes.num_nodes, size,        eval.nodes.num_comp, eval.elem_stride, tiles,
                             eval.s_points,        eval.s_nodes};

  if (is_transposed) return to_nodes;
  return to_points;
}

// A thread takes one row of `width` elements.
JIT_INLINE void MultiplyByRows(Batch batch, Product p, int width) {
  const unsigned num_groups = batch.size / width;

  for (unsigned item = JIT_THREAD; item < p.num_rows * p.num_comp * num_groups; item += batch.num_threads) {
    const int row = item % p.num_rows, c = item / p.num_rows / num_groups, e = item / p.num_rows % num_groups * width;
    JIT_GLOBAL const CeedScalar *tiles =
        p.tiles + row / TILE_ROWS * NumDepthTiles(p) * TILE_SIZE + row % TILE_ROWS * TILE_DEPTH;
    JIT_SHARED const CeedScalar *s_in              = p.s_in + e * p.elem_stride + c * p.depth;
    CeedScalar                   r_sums[MAX_WIDTH] = {0};

    for (int start = 0; start < p.depth; start += TILE_DEPTH, tiles += TILE_SIZE) {
      JIT_UNROLL for (int k = 0; k < TILE_DEPTH; k++) {
        if (start + k >= p.depth) break;
        JIT_UNROLL for (int j = 0; j < width; j++) r_sums[j] += tiles[k] * s_in[j * p.elem_stride + start + k];
      }
    }
    JIT_UNROLL for (int j = 0; j < width; j++) p.s_out[(e + j) * p.elem_stride + c * p.num_rows + row] = r_sums[j];
  }
}

#ifdef USES_TILES
enum { TILE_COLUMNS = 8, TILE_THREADS = 32 };

// The element in a tile's column. This order spares both the loads and the stores any bank conflict.
JIT_INLINE int ElemOfColumn(int column) { return column ^ column >> 2; }

// Adds one row of tiles times `width` tiles of elements to the sums. `tiles` and `s_in` are this lane's first entries.
JIT_INLINE void AccumulateTiles(Product p, int width, JIT_GLOBAL const CeedScalar *tiles,
                                JIT_SHARED const CeedScalar *s_in, CeedScalar r_sums[][4]) {
  for (int first = 0; first < NumDepthTiles(p); first += TILES_IN_FLIGHT) {
    JIT_UNROLL for (int tile = first; tile < first + TILES_IN_FLIGHT; tile++) {
      if (tile >= NumDepthTiles(p)) break;
      const CeedScalar upper = tiles[tile * TILE_SIZE], lower = tiles[tile * TILE_SIZE + TILE_THREADS];
      // The matrix is padded with zeros, but what lies past the column might be infinite.
      const bool is_inside = (tile + 1) * TILE_DEPTH <= p.depth || JIT_THREAD % TILE_DEPTH < p.depth % TILE_DEPTH;

      JIT_UNROLL for (int j = 0; j < width; j++) {
        JitTileProduct(upper, lower, is_inside ? s_in[j * TILE_COLUMNS * p.elem_stride + tile * TILE_DEPTH] : 0,
                       r_sums[j]);
      }
    }
  }
}

// A warp takes one row of tiles of `width` tiles of elements, on the matrix cores.
JIT_INLINE void MultiplyByTiles(Batch batch, Product p, int width) {
  const unsigned lane = (unsigned)JIT_THREAD % TILE_THREADS, major = lane / TILE_DEPTH, minor = lane % TILE_DEPTH;
  const unsigned num_groups = batch.size / (width * TILE_COLUMNS),
                 num_strips = (p.num_rows + TILE_ROWS - 1) / TILE_ROWS;

  for (unsigned item = (unsigned)JIT_THREAD / TILE_THREADS; item < num_strips * p.num_comp * num_groups;
       item += batch.num_threads / TILE_THREADS) {
    const int  e = item % num_groups * width * TILE_COLUMNS, c = item / num_groups % p.num_comp;
    const int  strip                = item / num_groups / p.num_comp;
    CeedScalar r_sums[MAX_WIDTH][4] = {{0}};

    AccumulateTiles(p, width, p.tiles + strip * NumDepthTiles(p) * TILE_SIZE + lane,
                    p.s_in + (e + ElemOfColumn(major)) * p.elem_stride + c * p.depth + minor, r_sums);
    JIT_UNROLL for (int i = 0; i < 4; i++) {
      const int              row = strip * TILE_ROWS + major + i / 2 * TILE_ROWS / 2;
      JIT_SHARED CeedScalar *s_out =
          p.s_out + (e + ElemOfColumn(2 * minor + i % 2)) * p.elem_stride + c * p.num_rows + row;

      if (p.num_rows % TILE_ROWS && row >= p.num_rows) continue;
      JIT_UNROLL for (int j = 0; j < width; j++) s_out[j * TILE_COLUMNS * p.elem_stride] = r_sums[j][i];
    }
  }
}
#endif

JIT_INLINE JIT_SHARED CeedScalar *NodeAddress(Evaluation eval, NodeLine line) {
  return eval.s_nodes + line.e * eval.elem_stride + line.c * eval.nodes.num_nodes + line.node;
}

// The round that may be partial comes first: the compiler moves its loads here, where they still overlap the others.
JIT_INLINE void ShareNodes(Batch batch, Evaluation eval, const CeedScalar *r_nodes) {
  JIT_UNROLL for (int round = NumNodeRounds(batch, eval.nodes) - 1; round >= 0; round--) {
    if (BatchHasItem(batch, round, NumNodeLines(batch, eval.nodes)))
      *NodeAddress(eval, NodeLineOf(batch, eval.nodes, round)) = r_nodes[round];
  }
}

JIT_INLINE void ScatterNodes(Batch batch, Evaluation eval, Scatter scatter, const int *r_offsets) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, eval.nodes); round++) {
    const NodeLine line = NodeLineOf(batch, eval.nodes, round);

    if (line.is_live) ScatterNode(scatter, eval.nodes, line, 0, r_offsets[round], *NodeAddress(eval, line));
  }
}

JIT_INLINE JIT_SHARED CeedScalar *PointAddress(Evaluation eval, Column column, int c, int direction) {
  return eval.s_points + column.e * eval.elem_stride + (c * NumDirections(eval) + direction) * eval.num_points +
         column.q;
}

// A column is one point here, which needs neither a range nor a stride.
JIT_INLINE void ReadColumn(Evaluation eval, Column column, int first, int end, CeedScalar *r_values,
                           CeedScalar *r_derivative, int stride) {
  JIT_UNROLL for (int i = 0; i < eval.nodes.num_comp * NumDirections(eval); i++) {
    const int split = eval.nodes.num_comp * eval.value_directions;

    *(i < split ? r_values + i : r_derivative + i - split) =
        *PointAddress(eval, column, i % eval.nodes.num_comp, i / eval.nodes.num_comp);
  }
}

// Outputs may lie where inputs did, since a thread writes only the places that it alone has read.
JIT_INLINE void WriteColumn(Evaluation eval, Column column, const CeedScalar *r_values, const CeedScalar *r_derivative,
                            int stride) {
  JIT_UNROLL for (int i = 0; i < eval.nodes.num_comp * NumDirections(eval); i++) {
    const int split = eval.nodes.num_comp * eval.value_directions;

    *PointAddress(eval, column, i % eval.nodes.num_comp, i / eval.nodes.num_comp) =
        i < split ? r_values[i] : r_derivative[i - split];
  }
}
