// The assembly method for any basis: a product of D with the shape functions, blocked so that each thread keeps a tile
// of entries in registers. A tile has ASSEMBLY_OUT_TILE neighbouring rows. In a matrix it has ASSEMBLY_IN_TILE columns,
// spread out so that neighbouring threads write neighbouring entries; otherwise each row has only its diagonal entry.
#pragma once

#include "jit-source/assembly/assembly.h"

#define ASSEMBLY_NUM_SUMS (ASSEMBLY_OUT_TILE * ASSEMBLY_IN_TILE)
#define ASSEMBLY_COLUMN_TILES (ASSEMBLY_IS_MATRIX ? (ASSEMBLY_IN_NODES + ASSEMBLY_IN_TILE - 1) / ASSEMBLY_IN_TILE : 1)
#define ASSEMBLY_TILES ((ASSEMBLY_OUT_NODES + ASSEMBLY_OUT_TILE - 1) / ASSEMBLY_OUT_TILE * ASSEMBLY_COLUMN_TILES)
#define ASSEMBLY_PART_TILES ((ASSEMBLY_TILES + ASSEMBLY_PARTS - 1) / ASSEMBLY_PARTS)

typedef struct JIT_BY_VALUE {
  bool exists;
  int  item, row, column;  // The place of the tile's first entry.
} AssemblyTile;

// Along a diagonal, neighbouring threads have the same tile of different items, so they read the same shape values.
JIT_INLINE AssemblyTile AssemblyTileOfThread(void) {
  const int    place  = ASSEMBLY_IS_MATRIX ? JIT_THREAD % ASSEMBLY_PART_TILES : JIT_THREAD / ASSEMBLY_ITEMS;
  const int    number = JIT_BLOCK % ASSEMBLY_PARTS * ASSEMBLY_PART_TILES + place;
  AssemblyTile tile;

  tile.exists = JIT_THREAD < ASSEMBLY_ITEMS * ASSEMBLY_PART_TILES && number < ASSEMBLY_TILES;
  tile.item   = ASSEMBLY_IS_MATRIX ? JIT_THREAD / ASSEMBLY_PART_TILES : JIT_THREAD % ASSEMBLY_ITEMS;
  tile.row    = number / ASSEMBLY_COLUMN_TILES * ASSEMBLY_OUT_TILE;
  tile.column = number % ASSEMBLY_COLUMN_TILES;
  return tile;
}

// Loads all directions of node `n`, or of the last node if a tile overhangs.
JIT_INLINE void AssemblyLoadShapes(JitShapes shapes, Restriction r, int num_values, int num_directions,
                                   AssemblyItem item, int q, int n, CeedScalar *r_shapes) {
  JIT_UNROLL for (int d = 0; d < num_directions; d++) {
    const bool is_derivative = d >= num_values;

    r_shapes[d] = JitOrientedShape(shapes, r, is_derivative, is_derivative ? d - num_values : d, item.e,
                                   item.e_in_chunk, q, AssemblyMin(n, r.elem_size - 1));
  }
}

// r_flux = D times the shape function of input node `j`.
JIT_INLINE void AssemblyFlux(AssemblyArguments args, AssemblyItem item, int q, int j, const CeedScalar *r_terms,
                             CeedScalar *r_flux) {
  CeedScalar r_shapes[ASSEMBLY_IN_DIRECTIONS];

  AssemblyLoadShapes(args.in_shapes, args.in, ASSEMBLY_IN_VALUES, ASSEMBLY_IN_DIRECTIONS, item, q, j, r_shapes);
  ASSEMBLY_FOR_EACH_TERM(b, a) {
    const CeedScalar r_product = r_terms[AssemblyTerm(b, a)] * r_shapes[a];

    r_flux[b] = a ? r_flux[b] + r_product : r_product;
  }
}

JIT_INLINE void AssemblyBegin(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  JIT_UNROLL for (int k = 0; k < ASSEMBLY_NUM_SUMS; k++) r_sums[k] = 0;
}

JIT_INLINE void AssemblyAccumulate(AssemblyArguments args, int batch, JIT_SHARED CeedScalar *s_memory,
                                   CeedScalar *r_sums) {
  const AssemblyTile tile = AssemblyTileOfThread();
  const AssemblyItem item = AssemblyItemOf(args, tile.item);
  const int num_points    = tile.exists ? AssemblyMin(ASSEMBLY_BATCH, args.num_points - batch * ASSEMBLY_BATCH) : 0;

  for (int point = 0; point < num_points; point++) {
    const int  q = batch * ASSEMBLY_BATCH + point;
    CeedScalar r_terms[ASSEMBLY_TERMS], r_flux[ASSEMBLY_IN_TILE][ASSEMBLY_OUT_DIRECTIONS],
        r_shapes[ASSEMBLY_OUT_DIRECTIONS];

    JIT_UNROLL for (int t = 0; t < ASSEMBLY_TERMS; t++) r_terms[t] = s_memory[AssemblyDIndex(t, tile.item, point)];
    JIT_UNROLL for (int j = 0; j < ASSEMBLY_IN_TILE; j++) {
      if (ASSEMBLY_IS_MATRIX) AssemblyFlux(args, item, q, tile.column + j * ASSEMBLY_COLUMN_TILES, r_terms, r_flux[j]);
    }
    JIT_UNROLL for (int i = 0; i < ASSEMBLY_OUT_TILE; i++) {
      if (!ASSEMBLY_IS_MATRIX) AssemblyFlux(args, item, q, tile.row + i, r_terms, r_flux[0]);
      AssemblyLoadShapes(args.out_shapes, args.out, ASSEMBLY_OUT_VALUES, ASSEMBLY_OUT_DIRECTIONS, item, q, tile.row + i,
                         r_shapes);
      JIT_UNROLL for (int j = 0; j < ASSEMBLY_IN_TILE; j++) {
        JIT_UNROLL for (int b = 0; b < ASSEMBLY_OUT_DIRECTIONS; b++) r_sums[i * ASSEMBLY_IN_TILE + j] +=
            r_shapes[b] * r_flux[j][b];
      }
    }
  }
  JIT_BARRIER();
}

JIT_INLINE void AssemblyFinish(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, const CeedScalar *r_sums) {
  const AssemblyTile tile = AssemblyTileOfThread();
  const AssemblyItem item = AssemblyItemOf(args, tile.item);

  JIT_UNROLL for (int k = 0; k < ASSEMBLY_NUM_SUMS; k++) {
    const int i = tile.row + k / ASSEMBLY_IN_TILE,
              j = ASSEMBLY_IS_MATRIX ? tile.column + k % ASSEMBLY_IN_TILE * ASSEMBLY_COLUMN_TILES : i;

    if (tile.exists && item.exists && i < ASSEMBLY_OUT_NODES && j < ASSEMBLY_IN_NODES)
      AssemblyWrite(args, item, i, j, r_sums[k]);
  }
}
