// The schedule for any basis: a product of D with the shape functions, blocked so that each thread keeps a tile of
// entries in registers. A tile has PAIR_OUT_TILE neighbouring rows. In a matrix it has PAIR_IN_TILE columns, spread
// out so that neighbouring threads write neighbouring entries; otherwise each row has only its diagonal entry.
#pragma once

#include "jit-source/pair.h"

#define PAIR_NUM_SUMS (PAIR_OUT_TILE * PAIR_IN_TILE)
#define PAIR_COLUMN_TILES (PAIR_IS_MATRIX ? (PAIR_IN_NODES + PAIR_IN_TILE - 1) / PAIR_IN_TILE : 1)
#define PAIR_TILES ((PAIR_OUT_NODES + PAIR_OUT_TILE - 1) / PAIR_OUT_TILE * PAIR_COLUMN_TILES)
#define PAIR_PART_TILES ((PAIR_TILES + PAIR_PARTS - 1) / PAIR_PARTS)

typedef struct {
  bool exists;
  int  item, row, column;  // Of its first entry.
} PairTile;

// Along a diagonal, neighbouring threads have the same tile of different items, so they read the same shape values.
JIT_INLINE PairTile PairTileOfThread(void) {
  const int place  = PAIR_IS_MATRIX ? JIT_THREAD % PAIR_PART_TILES : JIT_THREAD / PAIR_ITEMS;
  const int number = JIT_BLOCK % PAIR_PARTS * PAIR_PART_TILES + place;
  PairTile  tile;

  tile.exists = JIT_THREAD < PAIR_ITEMS * PAIR_PART_TILES && number < PAIR_TILES;
  tile.item   = PAIR_IS_MATRIX ? JIT_THREAD / PAIR_PART_TILES : JIT_THREAD % PAIR_ITEMS;
  tile.row    = number / PAIR_COLUMN_TILES * PAIR_OUT_TILE;
  tile.column = number % PAIR_COLUMN_TILES;
  return tile;
}

// All directions of node `n`, or of the last node if a tile overhangs.
JIT_INLINE void PairLoadShapes(JitShapes shapes, Restriction r, int num_values, int num_directions, PairItem item,
                               int q, int n, CeedScalar *r_shapes) {
  JIT_UNROLL for (int d = 0; d < num_directions; d++) {
    const bool is_derivative = d >= num_values;

    r_shapes[d] = JitOrientedShape(shapes, r, is_derivative, is_derivative ? d - num_values : d, item.e, item.slot, q,
                                   PairMin(n, r.elem_size - 1));
  }
}

// r_flux = D times the shape function of input node `j`.
JIT_INLINE void PairFlux(PairArguments pair, PairItem item, int q, int j, const CeedScalar *r_terms,
                         CeedScalar *r_flux) {
  CeedScalar r_shapes[PAIR_IN_DIRECTIONS];

  PairLoadShapes(pair.in_shapes, pair.in, PAIR_IN_VALUES, PAIR_IN_DIRECTIONS, item, q, j, r_shapes);
  PAIR_FOR_EACH_TERM(b, a) {
    const CeedScalar r_product = r_terms[PairTerm(b, a)] * r_shapes[a];

    r_flux[b] = a ? r_flux[b] + r_product : r_product;
  }
}

JIT_INLINE void PairBegin(PairArguments pair, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  JIT_UNROLL for (int k = 0; k < PAIR_NUM_SUMS; k++) r_sums[k] = 0;
}

JIT_INLINE void PairAccumulate(PairArguments pair, int batch, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  const PairTile tile       = PairTileOfThread();
  const PairItem item       = PairItemOf(pair, tile.item);
  const int      num_points = tile.exists ? PairMin(PAIR_BATCH, pair.num_points - batch * PAIR_BATCH) : 0;

  for (int point = 0; point < num_points; point++) {
    const int  q = batch * PAIR_BATCH + point;
    CeedScalar r_terms[PAIR_TERMS], r_flux[PAIR_IN_TILE][PAIR_OUT_DIRECTIONS], r_shapes[PAIR_OUT_DIRECTIONS];

    JIT_UNROLL for (int t = 0; t < PAIR_TERMS; t++) r_terms[t] = s_memory[PairDIndex(t, tile.item, point)];
    JIT_UNROLL for (int j = 0; j < PAIR_IN_TILE; j++) {
      if (PAIR_IS_MATRIX) PairFlux(pair, item, q, tile.column + j * PAIR_COLUMN_TILES, r_terms, r_flux[j]);
    }
    JIT_UNROLL for (int i = 0; i < PAIR_OUT_TILE; i++) {
      if (!PAIR_IS_MATRIX) PairFlux(pair, item, q, tile.row + i, r_terms, r_flux[0]);
      PairLoadShapes(pair.out_shapes, pair.out, PAIR_OUT_VALUES, PAIR_OUT_DIRECTIONS, item, q, tile.row + i, r_shapes);
      JIT_UNROLL for (int j = 0; j < PAIR_IN_TILE; j++) {
        JIT_UNROLL for (int b = 0; b < PAIR_OUT_DIRECTIONS; b++) r_sums[i * PAIR_IN_TILE + j] +=
            r_shapes[b] * r_flux[j][b];
      }
    }
  }
  JIT_BARRIER();
}

JIT_INLINE void PairFinish(PairArguments pair, JIT_SHARED CeedScalar *s_memory, const CeedScalar *r_sums) {
  const PairTile tile = PairTileOfThread();
  const PairItem item = PairItemOf(pair, tile.item);

  JIT_UNROLL for (int k = 0; k < PAIR_NUM_SUMS; k++) {
    const int i = tile.row + k / PAIR_IN_TILE,
              j = PAIR_IS_MATRIX ? tile.column + k % PAIR_IN_TILE * PAIR_COLUMN_TILES : i;

    if (tile.exists && item.exists && i < PAIR_OUT_NODES && j < PAIR_IN_NODES) PairWrite(pair, item, i, j, r_sums[k]);
  }
}
