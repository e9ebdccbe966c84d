// The register-blocked matrix product, for dense bases and for every contraction that has no even-odd kernel.
#pragma once

#include "backends/cpu/kernels/lanes.h"

enum { MAX_TILE_ROWS = 8, MAX_TILE_VECTORS = 4 };

// Tiles of a second height read b again, so a panel is no wider than stays in L1.
enum { MAX_STRIPS = 4 };

// Strips of equal width side by side, each a stack of tiles of equal height in c.
typedef struct {
  CeedSize first_row, num_tiles, first_column, num_strips;
  int      last_lanes;  // The number of new lanes in a tile's last vector.
} Panel;

// The most rows for which a tile's sums, a row of b and an entry of a fit in registers.
#define TILE_ROWS(num_vectors)                                    \
  (NUM_REGISTERS == 32  ? ((num_vectors) < 4 ? MAX_TILE_ROWS : 6) \
   : (num_vectors) == 1 ? MAX_TILE_ROWS                           \
                        : 12 / (num_vectors))

// The widest tile, which only a row's last strip has. With 16 registers, four vectors are better as two strips.
enum { LAST_TILE_VECTORS = NUM_REGISTERS == 32 ? 4 : 3 };

// A tile's last vector moves back over the one before it, so that it needs no mask and stays within the row. Only a
// tile of one vector has spare lanes.
INLINE void MultiplyTile(Product tile, int num_rows, int num_vectors, int last_lanes) {
  const CeedScalar *a = tile.a, *b = tile.b;
  const CeedSize    count = num_vectors == 1 ? last_lanes : LANES;
  Lanes             sums[MAX_TILE_ROWS][MAX_TILE_VECTORS];
  CeedSize          starts[MAX_TILE_VECTORS];

  UNROLLED for (int v = 0; v < num_vectors; v++) {
    starts[v] = v && v == num_vectors - 1 ? (v - 1) * LANES + last_lanes : v * LANES;
    UNROLLED for (int r = 0; r < num_rows; r++) sums[r][v] = a[r * tile.depth] * Load(b + starts[v]);
  }
  for (CeedSize k = 1; k < tile.depth; k++) {
    b += tile.b_stride;
    UNROLLED for (int r = 0; r < num_rows; r++) {
      UNROLLED for (int v = 0; v < num_vectors; v++) sums[r][v] += a[r * tile.depth + k] * Load(b + starts[v]);
    }
  }
  // All loads come first, because vectors overlap.
  if (tile.add) {
    const CeedScalar *c = tile.c;

    UNROLLED for (int r = 0; r < num_rows; r++, c += tile.c_stride) {
      HIDE_ADDRESS(c);
      UNROLLED for (int v = 0; v < num_vectors; v++) sums[r][v] += LoadUpTo(c + starts[v], count);
    }
  }
  UNROLLED for (int r = 0; r < num_rows; r++, tile.c += tile.c_stride) {
    HIDE_ADDRESS(tile.c);
    UNROLLED for (int v = 0; v < num_vectors; v++) StoreFirst(tile.c + starts[v], (int)count, sums[r][v]);
  }
}

INLINE void MultiplyPanel(const Product *product, const Panel *panel, PrefetchCursor *shared_cursor, int num_rows,
                          int num_vectors) {
  PrefetchCursor cursor = *shared_cursor;

  if (num_rows > TILE_ROWS(num_vectors) || num_vectors > LAST_TILE_VECTORS) return;
  for (CeedSize s = 0; s < panel->num_strips; s++) {
    const CeedSize column = panel->first_column + s * num_vectors * LANES;
    Product        tile   = *product;

    tile.a += panel->first_row * tile.depth, tile.b += column, tile.c += panel->first_row * tile.c_stride + column;
    for (CeedSize t = panel->num_tiles; t > 0;
         t--, tile.a += num_rows * tile.depth, tile.c += num_rows * tile.c_stride) {
      MultiplyTile(tile, num_rows, num_vectors, panel->last_lanes);
      if (!cursor.stride) continue;
      UNROLLED for (int k = 0; k < (num_rows * num_vectors + 1) / 2; k++) Prefetch(&cursor);
    }
  }
  shared_cursor->next = cursor.next;
}

#define EACH_HEIGHT(X, V) X(1, V) X(2, V) X(3, V) X(4, V) X(5, V) X(6, V) X(7, V) X(8, V)
#define DEFINE_PANEL(R, V)                                                                         \
  static void Panel##R##x##V(const Product *product, const Panel *panel, PrefetchCursor *cursor) { \
    MultiplyPanel(product, panel, cursor, R, V);                                                   \
  }
#define LIST_PANEL(R, V) Panel##R##x##V,
EACH_HEIGHT(DEFINE_PANEL, 1)
EACH_HEIGHT(DEFINE_PANEL, 2)
EACH_HEIGHT(DEFINE_PANEL, 3)
EACH_HEIGHT(DEFINE_PANEL, 4)

static void (*const panel_kernels[MAX_TILE_VECTORS][MAX_TILE_ROWS])(const Product *, const Panel *,
                                                                    PrefetchCursor *) = {{EACH_HEIGHT(LIST_PANEL, 1)},
                                                                                         {EACH_HEIGHT(LIST_PANEL, 2)},
                                                                                         {EACH_HEIGHT(LIST_PANEL, 3)},
                                                                                         {EACH_HEIGHT(LIST_PANEL, 4)}};

// Tiles differ in height by at most one row, because a very short tile could not hide the latency of its sums.
INLINE void MultiplyStrips(const Product *product, PrefetchCursor *cursor, CeedSize first_column, CeedSize num_strips,
                           int num_vectors, int last_lanes) {
  const uint32_t num_rows = product->num_rows, num_tiles = (num_rows - 1) / TILE_ROWS(num_vectors) + 1;
  const uint32_t height = num_tiles == 1 ? num_rows : num_rows / num_tiles, num_taller = num_rows - height * num_tiles;
  const Panel    taller = {0, num_taller, first_column, num_strips, last_lanes};
  const Panel    rest   = {num_taller * (height + 1), num_tiles - num_taller, first_column, num_strips, last_lanes};

  if (num_taller) panel_kernels[num_vectors - 1][height](product, &taller, cursor);
  panel_kernels[num_vectors - 1][height - 1](product, &rest, cursor);
}

static void Multiply(const Product *product, PrefetchCursor *cursor) {
  CeedSize first = 0, remaining = product->num_columns;

  while (remaining > 4 * LANES) {
    const CeedSize count = SizeMin(MAX_STRIPS, (remaining - LANES - 1) / (3 * LANES));

    MultiplyStrips(product, cursor, first, count, 3, LANES);
    first += count * 3 * LANES, remaining -= count * 3 * LANES;
  }
  if (remaining > LAST_TILE_VECTORS * LANES) {
    MultiplyStrips(product, cursor, first, 1, 2, LANES);
    first += 2 * LANES, remaining -= 2 * LANES;
  }
  if (remaining > 3 * LANES) MultiplyStrips(product, cursor, first, 1, 4, remaining - 3 * LANES);
  else if (remaining > 2 * LANES) MultiplyStrips(product, cursor, first, 1, 3, remaining - 2 * LANES);
  else if (remaining > LANES) MultiplyStrips(product, cursor, first, 1, 2, remaining - LANES);
  else MultiplyStrips(product, cursor, first, 1, 1, remaining);
}
