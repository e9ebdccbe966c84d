// The table of SIMD kernels. Their one source, in kernels/, is compiled for each instruction set.
// Kernels may read up to one vector past the end of an array in scratch memory, but write only what they should.
#pragma once

#include "backends/cpu/step.h"

// c[r][j] (+)= sum over k of a[r][k] b[k][j]. The rows of a and c are packed.
typedef struct {
  const CeedScalar *a, *b;
  CeedScalar       *c;
  CeedSize          num_rows, depth, num_columns, b_stride;
  bool              add;
  int               fetch;  // As in a step; a pass is a tile of up to PRODUCT_TILE_ROWS rows.
} Product;

enum { PRODUCT_TILE_ROWS = 8, NUM_PIECE_SIZES = 4 };

// 1, 2, 4 or 8 values that are adjacent in the L-vector, in every element.
typedef struct {
  CeedInt run;    // Where the offset of their run of nodes is, among those of the batch.
  CeedInt shift;  // From that offset.
  CeedInt slot;   // Their first position in the element, in the L-vector's order.
} Piece;

// How to move a batch between an L-vector and scratch memory.
typedef struct {
  Piece   *list;  // By size, smallest first.
  CeedInt  counts[NUM_PIECE_SIZES];
  CeedInt *places;  // With several elements to a batch: where each slot is in scratch memory.
  CeedInt  width;
} Pieces;

// The elements of a batch, where each is one stretch of an L-vector.
typedef struct {
  CeedSize size, elem_stride;
  CeedInt  width;
} Stretches;

// How the step of `orient` reads an element's tridiagonal matrix.
typedef struct {
  const CeedInt8 *bands;  // [batch][diagonal, then below and above if there are three][node][element]
  CeedInt         num_bands, width;
  bool            is_transposed, is_squared, is_unsigned;
} Bands;

// A tensor basis at the points of one element, with all directions of one component at once.
typedef struct {
  CeedInt     dim, P;
  CeedSize    row_length, direction_stride;
  CeedScalar *shapes;                      // [axis][value or derivative][P][row_length]
  CeedScalar *nodal, *values, *gradients;  // Either of the last two may be NULL.
  CeedScalar *work;                        // A vector for each node, for the transpose.
} PointsTask;

struct Kernels {
  const char *name;
  CeedInt     lanes;  // Scalars in a vector.

  // The even-odd contraction for a step whose matrix has a parity, or NULL if there is none for its sizes.
  StepFunction (*find_folded)(const Step *step);
  void (*product)(const Product *product, Lookahead *ahead);

  void (*gather)(const Pieces *pieces, const CeedInt *offsets, const CeedScalar *from, CeedScalar *to);
  void (*scatter)(const Pieces *pieces, const CeedInt *offsets, const CeedScalar *from, CeedScalar *to);
  void (*gather_stretches)(Stretches shape, const CeedScalar *from, CeedScalar *to, Lookahead *ahead, int fetch);
  void (*scatter_stretches)(Stretches shape, bool add, const CeedScalar *from, CeedScalar *to);

  // These see `outer` components of `inner` values. Interlaced, the component is the fastest index.
  StepFunction copy, interlace, deinterlace, orient;

  // out[j] (+)= weight * row[j]: for each of `num_rows` rows, with a weight for each.
  void (*scale_rows)(CeedSize num_rows, CeedSize length, const CeedScalar *weights, CeedSize weight_stride,
                     const CeedScalar *rows, bool add, CeedScalar *out);

  // Fills `shapes` from [Q][P] Chebyshev coefficients and [axis][row_length] coordinates.
  void (*tabulate)(const PointsTask *task, CeedInt Q, const CeedScalar *chebyshev, const CeedScalar *coordinates);
  void (*evaluate_at_points)(const PointsTask *task);
  void (*integrate_at_points)(const PointsTask *task);
};

extern const Kernels baseline_kernels, avx2_kernels, avx512_kernels;
