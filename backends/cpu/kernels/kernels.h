// The table of SIMD kernels. Their one source, in kernels/, is compiled for each instruction set.
// Kernels may read up to one vector past the end of an array in scratch memory, but write only what they should.
#pragma once

#include "backends/cpu/program/step.h"

// c[r][j] (+)= sum over k of a[r][k] b[k][j]. The rows of a are packed.
typedef struct {
  const CeedScalar *a, *b;
  CeedScalar       *c;
  CeedSize          num_rows, depth, num_columns, b_stride, c_stride;
  bool              add;
} Product;

// Contractions of `outer` whole planes or cubes.
typedef enum {
  MULTI_AXIS_INTERPOLATION,
  MULTI_AXIS_GRADIENT,
  MULTI_AXIS_GRADIENT_TRANSPOSE,  // The gradient's transpose.
} MultiAxisKind;

// A prefetch costs cycles even if it asks for nothing new, so contractions make one for about so many bytes of their
// input.
enum { BYTES_PER_PREFETCH = 256 };

static inline int VectorsPerPrefetch(int lanes) { return BYTES_PER_PREFETCH / (lanes * (int)sizeof(CeedScalar)); }

// How often a loop prefetches in its first `count` rounds, which each take `size` vectors. A short one never does.
static inline CeedSize PrefetchesInLoop(int lanes, CeedSize count, int size) {
  const int period = VectorsPerPrefetch(lanes);

  return size < period ? count / (period / size) : count * (size / period);
}

enum { NUM_PIECE_SIZES = 4 };

// A piece is 1, 2, 4 or 8 values that are adjacent in the L-vector, in every element. Smaller ones come first.
typedef struct {
  CeedInt   width, counts[NUM_PIECE_SIZES];
  uint32_t *slots;   // Where each piece starts in a lone element, whose components are as interlaced as the L-vector's.
  uint32_t *places;  // Where each value of each piece is in a wider batch.
} Pieces;

// The elements of a batch, where each is a few ranges of an L-vector.
typedef struct {
  CeedSize count, size, stride, elem_stride;
  CeedInt  width;
} Ranges;

// How the step of `orient` reads an element's tridiagonal matrix.
typedef struct {
  const CeedInt8 *bands;  // [batch][diagonal, then below and above if there are three][node][element]
  CeedInt         num_bands, width;
  bool            is_transposed, is_squared, is_unsigned;
} Bands;

// Plane `z` of the values, or of the gradient, of a 3D tensor basis with two nodes to an axis.
typedef struct {
  const CeedScalar *interp, *grad;  // [Q][2]
  CeedSize          Q, z, num_comp, width, direction_stride;
  bool              is_gradient;
} LinearPlane;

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
  CeedInt     lanes;         // Scalars in a vector.
  CeedInt     factor_lanes;  // How often each entry of a even_odd matrix is repeated.

  // Even-odd kernels, or NULL if there is none. A line is a round of PrefetchesInLoop. So is each row of inputs in the
  // planes of a lone element, which counts as two vectors.
  StepFunction (*find_lines)(const Matrix *matrix, CeedSize inner, bool add);
  StepFunction (*find_multi_axis)(const Matrix *matrix, MultiAxisKind kind, int num_axes, CeedInt width);
  // Prefetches once for every two vectors in a tile of c, rounded up.
  void (*product)(const Product *product, PrefetchCursor *cursor);

  // These prefetch once for every two pieces of a lone element, and otherwise once for each vector of pieces.
  void (*gather)(const Pieces *pieces, const uint32_t *offsets, const CeedScalar *from, CeedScalar *to,
                 PrefetchCursor *cursor);
  void (*scatter)(const Pieces *pieces, const uint32_t *offsets, const CeedScalar *from, CeedScalar *to,
                  PrefetchCursor *cursor);
  // Only the gather takes more than one range. It prefetches once for every four vectors.
  void (*gather_ranges)(const Ranges *shape, const CeedScalar *from, CeedScalar *to, PrefetchCursor cursor);
  void (*scatter_ranges)(Ranges shape, bool add, const CeedScalar *from, CeedScalar *to);

  // These see `outer` components of `inner` values. Interlaced, the component is the fastest index.
  StepFunction copy, interlace, deinterlace, orient;

  // Its data is a LinearPlane, whose width is a multiple of `lanes`.
  StepFunction linear_plane;

  // Several times as fast as memset on arrays that are in the first-level cache.
  void (*zero)(CeedScalar *values, CeedSize count);

  // out[r][j] (+)= weights[r] rows[r][j]
  void (*scale_rows)(CeedSize num_rows, CeedSize length, const CeedScalar *weights, CeedSize weight_stride,
                     const CeedScalar *rows, bool add, CeedScalar *out);

  // Fills `shapes` from [Q][P] Chebyshev coefficients and [axis][row_length] coordinates.
  void (*tabulate)(const PointsTask *task, CeedInt Q, const CeedScalar *chebyshev, const CeedScalar *coordinates);
  void (*evaluate_at_points)(const PointsTask *task);
  void (*integrate_at_points)(const PointsTask *task);
};

extern const Kernels baseline_kernels, avx2_kernels, avx512_kernels;
