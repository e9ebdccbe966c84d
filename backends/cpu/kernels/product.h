// The register-blocked matrix product, for dense bases and for every contraction that has no even-odd kernel.
#pragma once

#include "backends/cpu/kernels/lanes.h"

enum { MAX_TILE_ROWS = 8, MAX_TILE_VECTORS = 3 };

// A stack of tiles of equal height in c.
typedef struct {
  CeedSize first_row, num_tiles, first_column;
  int      last_lanes;  // The number of lanes in use in a tile's last vector.
} Panel;

// The most rows for which a tile's sums, a row of b and an entry of a fit in registers.
#define TILE_ROWS(num_vectors) (NUM_REGISTERS == 32 || (num_vectors) == 1 ? MAX_TILE_ROWS : (num_vectors) == 2 ? 6 : 4)

INLINE void MultiplyPanel(const Product *product, const Panel *panel, PrefetchCursor *shared_cursor, int num_rows,
                          int num_vectors) {
  const CeedSize    depth = product->depth, b_stride = product->b_stride, c_stride = product->c_stride;
  const CeedScalar *a = product->a + panel->first_row * depth, *first_b = product->b + panel->first_column;
  CeedScalar       *c          = product->c + panel->first_row * c_stride + panel->first_column;
  const int         last_lanes = panel->last_lanes;
  const bool        add        = product->add;
  PrefetchCursor    cursor     = *shared_cursor;

  if (num_rows > TILE_ROWS(num_vectors)) return;
  for (CeedSize t = panel->num_tiles; t > 0; t--, a += num_rows * depth, c += num_rows * c_stride) {
    Lanes             sums[MAX_TILE_ROWS][MAX_TILE_VECTORS];
    const CeedScalar *b = first_b;

    UNROLLED for (int r = 0; r < num_rows; r++) {
      UNROLLED for (int v = 0; v < num_vectors; v++) sums[r][v] = a[r * depth] * Load(b + v * LANES);
    }
    for (CeedSize k = 1; k < depth; k++) {
      b += b_stride;
      UNROLLED for (int r = 0; r < num_rows; r++) {
        UNROLLED for (int v = 0; v < num_vectors; v++) sums[r][v] += a[r * depth + k] * Load(b + v * LANES);
      }
    }
    // All loads come first, because a load that overlaps a partial store would have to wait for it.
    if (add) {
      UNROLLED for (int r = 0; r < num_rows; r++) {
        UNROLLED for (int v = 0; v < num_vectors; v++) {
          sums[r][v] += LoadUpTo(c + r * c_stride + v * LANES, v < num_vectors - 1 ? LANES : last_lanes);
        }
      }
    }
    UNROLLED for (int r = 0; r < num_rows; r++) {
      UNROLLED for (int v = 0; v < num_vectors - 1; v++) Store(c + r * c_stride + v * LANES, sums[r][v]);
      StoreFirst(c + r * c_stride + (num_vectors - 1) * LANES, last_lanes, sums[r][num_vectors - 1]);
    }
    if (!cursor.stride) continue;
    UNROLLED for (int k = 0; k < (num_rows * num_vectors + 1) / 2; k++) Prefetch(&cursor);
  }
  *shared_cursor = cursor;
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

static void (*const panel_kernels[MAX_TILE_VECTORS][MAX_TILE_ROWS])(const Product *, const Panel *,
                                                                    PrefetchCursor *) = {
    {EACH_HEIGHT(LIST_PANEL, 1)}, {EACH_HEIGHT(LIST_PANEL, 2)}, {EACH_HEIGHT(LIST_PANEL, 3)}};

// Tiles differ in height by at most one row, because a very short tile could not hide the latency of its sums.
INLINE void MultiplyColumns(const Product *product, PrefetchCursor *cursor, CeedSize first_column, int num_vectors,
                            int last_lanes) {
  const uint32_t num_rows = product->num_rows, num_tiles = (num_rows - 1) / TILE_ROWS(num_vectors) + 1;
  const uint32_t height = num_rows / num_tiles, num_taller = num_rows % num_tiles;

  if (num_taller) {
    panel_kernels[num_vectors - 1][height](product, &(Panel){0, num_taller, first_column, last_lanes}, cursor);
  }
  const Panel rest = {num_taller * (height + 1), num_tiles - num_taller, first_column, last_lanes};

  panel_kernels[num_vectors - 1][height - 1](product, &rest, cursor);
}

static void Multiply(const Product *product, PrefetchCursor *cursor) {
  CeedSize first = 0, remaining = product->num_columns;

  for (; remaining > 4 * LANES; first += 3 * LANES, remaining -= 3 * LANES) {
    MultiplyColumns(product, cursor, first, 3, LANES);
  }
  if (remaining > 3 * LANES) {
    MultiplyColumns(product, cursor, first, 2, LANES);
    first += 2 * LANES, remaining -= 2 * LANES;
  }
  if (remaining > 2 * LANES) MultiplyColumns(product, cursor, first, 3, remaining - 2 * LANES);
  else if (remaining > LANES) MultiplyColumns(product, cursor, first, 2, remaining - LANES);
  else MultiplyColumns(product, cursor, first, 1, remaining);
}
