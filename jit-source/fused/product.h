// A dense matrix in global memory times a batch's columns in shared memory, with a column for each component of each
// element.
#pragma once

#include "jit-source/fused/batch.h"

// A matrix is multiplied in tiles. It is stored as row-major squares, row of squares after row of squares, and padded
// with zeros. Loading a square is as fast for the transpose, so both share one copy in L1.
enum { TILE_ROWS = 16, TILE_DEPTH = 4, SQUARE_SIZE = TILE_DEPTH * TILE_DEPTH };

// The most columns that a thread, or tiles of columns that a warp, multiplies at once; and the tiles loaded at once.
enum { MAX_WIDTH = 8, TILES_IN_FLIGHT = 4 };

// out = matrix * in, for each component of each element.
typedef struct JIT_BY_VALUE {
  int                              num_rows, depth, num_comp, elem_stride;
  JIT_GLOBAL const CeedScalar     *matrix;
  bool                             is_transposed, skips_zeros;  // The sizes are those after any transposing.
  JIT_GLOBAL const unsigned short *next_tiles;                  // For NextTile.
  JIT_SHARED const CeedScalar     *s_in;
  JIT_SHARED CeedScalar           *s_out;
} Product;

JIT_INLINE int NumDepthTiles(Product p) { return (p.depth + TILE_DEPTH - 1) / TILE_DEPTH; }

// The part of an entry's address that its row gives, if `is_row`, or else its column.
JIT_INLINE int EntryOffset(Product p, bool is_row, unsigned i) {
  const int stored_columns = ((p.is_transposed ? p.num_rows : p.depth) + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS;

  return is_row == p.is_transposed ? i / TILE_DEPTH * SQUARE_SIZE + i % TILE_DEPTH
                                   : (i / TILE_DEPTH * stored_columns + i % TILE_DEPTH) * TILE_DEPTH;
}

JIT_INLINE int RowOffset(Product p, unsigned row) { return EntryOffset(p, true, row); }
JIT_INLINE int ColumnOffset(Product p, int tile, unsigned k) {
  return tile * EntryOffset(p, false, TILE_DEPTH) + EntryOffset(p, false, k);
}

// The first tile, from `tile` on, that is not all zeros in a strip, which is a row of tiles.
JIT_INLINE int NextTile(Product p, int strip, int tile) {
  return p.skips_zeros ? p.next_tiles[strip * (NumDepthTiles(p) + TILES_IN_FLIGHT) + tile] : tile;
}

// A thread takes one row of `width` elements.
JIT_INLINE void MultiplyByRows(Batch batch, Product p, int width) {
  const unsigned num_groups = batch.size / width;

  for (unsigned item = JIT_THREAD; item < p.num_rows * p.num_comp * num_groups; item += batch.num_threads) {
    const int row = item % p.num_rows, c = item / p.num_rows / num_groups, e = item / p.num_rows % num_groups * width;
    const int strip                                = row / TILE_ROWS;
    JIT_GLOBAL const CeedScalar *entries           = p.matrix + RowOffset(p, row);
    JIT_SHARED const CeedScalar *s_in              = p.s_in + e * p.elem_stride + c * p.depth;
    CeedScalar                   r_sums[MAX_WIDTH] = {0};

    for (int tile = NextTile(p, strip, 0); tile < NumDepthTiles(p); tile = NextTile(p, strip, tile + 1)) {
      JIT_UNROLL for (int k = 0; k < TILE_DEPTH; k++) {
        if (tile * TILE_DEPTH + k >= p.depth) break;
        JIT_UNROLL for (int j = 0; j < width; j++) r_sums[j] +=
            entries[ColumnOffset(p, tile, k)] * s_in[j * p.elem_stride + tile * TILE_DEPTH + k];
      }
    }
    JIT_UNROLL for (int j = 0; j < width; j++) p.s_out[(e + j) * p.elem_stride + c * p.num_rows + row] = r_sums[j];
  }
}

#ifdef USES_TILES
enum { TILE_COLUMNS = 8, TILE_THREADS = 32 };

// The element in a tile's column. This order spares both the loads and the stores any bank conflict.
JIT_INLINE int ElemOfColumn(int column) { return sizeof(CeedScalar) == 4 ? column : column ^ column >> 2; }

// Loads a lane's two entries of each tile from `first` on. Left to itself, the compiler may wait for one after another.
JIT_INLINE void LoadTiles(Product p, int first, JIT_GLOBAL const CeedScalar *entries, CeedScalar r_entries[][2]) {
  JIT_UNROLL for (int i = 0; i < TILES_IN_FLIGHT; i++) {
    if (!p.skips_zeros && first + i >= NumDepthTiles(p)) break;
    JIT_GLOBAL const CeedScalar *upper = entries + ColumnOffset(p, first + i, 0);

    r_entries[i][0] = JitLoadNow(upper);
    r_entries[i][1] = p.num_rows > TILE_ROWS / 2 ? JitLoadNow(upper + RowOffset(p, TILE_ROWS / 2)) : 0;
  }
}

// Adds a strip times `width` tiles of elements to the sums. `entries` and `s_in` are this lane's first entries. Where
// zeros are skipped, a test for the strip's end would keep the loads apart, so the tiles past it are multiplied by
// zero.
JIT_INLINE void AccumulateTiles(Product p, int strip, int width, JIT_GLOBAL const CeedScalar *entries,
                                JIT_SHARED const CeedScalar *s_in, double r_sums[][4]) {
  for (int first = NextTile(p, strip, 0); first < NumDepthTiles(p);
       first     = NextTile(p, strip, first + TILES_IN_FLIGHT)) {
    CeedScalar r_entries[TILES_IN_FLIGHT][2];

    LoadTiles(p, first, entries, r_entries);
    JIT_UNROLL for (int i = 0; i < TILES_IN_FLIGHT; i++) {
      const int tile = first + i;

      if (!p.skips_zeros && tile >= NumDepthTiles(p)) break;
      // The matrix is padded with zeros, but what lies past the column might be infinite.
      const bool is_inside = (tile + 1) * TILE_DEPTH <= p.depth ||
                             (tile < NumDepthTiles(p) && JIT_THREAD % TILE_DEPTH < p.depth % TILE_DEPTH);

      JIT_UNROLL for (int j = 0; j < width; j++) {
        JitTileProduct(r_entries[i][0], r_entries[i][1],
                       is_inside ? s_in[j * TILE_COLUMNS * p.elem_stride + tile * TILE_DEPTH] : 0, r_sums[j]);
      }
    }
  }
}

// A warp takes one strip of `width` tiles of elements, on the matrix cores. Those for floats round to 11 bits, so
// single precision uses the ones for doubles too.
JIT_INLINE void MultiplyByTiles(Batch batch, Product p, int width) {
  const unsigned lane = (unsigned)JIT_THREAD % TILE_THREADS, major = lane / TILE_DEPTH, minor = lane % TILE_DEPTH;
  const unsigned num_groups = batch.size / (width * TILE_COLUMNS),
                 num_strips = (p.num_rows + TILE_ROWS - 1) / TILE_ROWS;

  for (unsigned item = (unsigned)JIT_THREAD / TILE_THREADS; item < num_strips * p.num_comp * num_groups;
       item += batch.num_threads / TILE_THREADS) {
    const int e = item % num_groups * width * TILE_COLUMNS, c = item / num_groups % p.num_comp;
    const int strip                = item / num_groups / p.num_comp;
    double    r_sums[MAX_WIDTH][4] = {{0}};

    AccumulateTiles(p, strip, width,
                    p.matrix + strip * RowOffset(p, TILE_ROWS) + RowOffset(p, major) + ColumnOffset(p, 0, minor),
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
