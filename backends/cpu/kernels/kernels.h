// The table of SIMD kernels. Their one source, in this folder, is compiled for each instruction set.
// Kernels may read up to one vector past the end of an array in scratch memory, but write only what they should. A
// contraction reads exactly if its `inner` is 1, or at least a vector.
#pragma once

#include "backends/cpu/program/step.h"
#include "core/analysis/factors.h"

// c[r][j] (+)= sum over k of a[r][k] b[k][j]. The rows of a are packed.
typedef struct {
  const CeedScalar *a, *b;
  CeedScalar       *c;
  CeedSize          num_rows, depth, num_columns, b_stride, c_stride;
  bool              add;
} Product;

// What a multi-axis kernel applies to each whole plane or cube.
typedef enum {
  MULTI_AXIS_INTERPOLATION,
  MULTI_AXIS_GRADIENT,
  MULTI_AXIS_GRADIENT_TRANSPOSE,
} MultiAxisKind;

// A prefetch costs cycles even if its line is already in cache, so contractions issue only one for this many bytes of
// input.
enum { BYTES_PER_PREFETCH = 256 };

static inline int VectorsPerPrefetch(int lanes) { return BYTES_PER_PREFETCH / (lanes * (int)sizeof(CeedScalar)); }

// The number of prefetches in `count` iterations of a loop, each of which reads `size` vectors.
static inline CeedSize PrefetchesInLoop(int lanes, CeedSize count, int size) {
  const int period = VectorsPerPrefetch(lanes);

  return size < period ? count / (period / size) : count * (size / period);
}

enum { NUM_PIECE_SIZES = 4 };

// With an element in each lane, longer pieces would take more shuffles than they save loads.
enum { MAX_TRANSPOSED_PIECE = 4 };

// The size of each kind of piece in a batch of `width`. A wide batch has no piece of 8, and takes one of 3 instead:
// the three components of a node then need one offset.
static inline int PieceSize(CeedInt width, int kind) {
  return width > 1 && 1 << kind > MAX_TRANSPOSED_PIECE ? 3 : 1 << kind;
}

// What multiplies a value of a piece as it moves: a scale, and in each lane the sign at `node` among a batch's Bands.
typedef struct {
  CeedScalar scale;
  CeedSize   node;
} PieceFactor;

// A piece is a few values that are adjacent in the L-vector in every element. The pieces come kind by kind.
typedef struct {
  CeedInt   width, counts[NUM_PIECE_SIZES];
  uint32_t *slots;   // Each piece's start in a single-element batch, with components interlaced as in the L-vector.
  uint32_t *places;  // Where each value of each piece is in a wider batch.
  const PieceFactor *factors;  // For each of those values, if the kernels are given signs.
} Pieces;

// The layout of a batch in which each element is `count` contiguous ranges of `size` values, `stride` apart.
typedef struct {
  CeedSize count, size, stride, elem_stride;
  CeedInt  width;
} Ranges;

// The elements' tridiagonal orientation matrices, and how the `orient` step applies them.
typedef struct {
  const CeedInt8 *bands;  // [batch][diagonal, then below and above if there are three][node][element]
  CeedInt         num_bands, width;
  bool            is_transposed, is_squared, is_unsigned;
} Bands;

// Block order, in which the CPU applies a basis: the caller's function n is scales[n] times the one at places[n].
typedef struct {
  CeedInt     num_nodes;
  CeedInt    *places;
  CeedScalar *scales;  // NULL if all are 1.
} NodeOrder;

// A NULL order is the caller's.
static inline CeedInt    PlaceOfNode(const NodeOrder *order, CeedInt n) { return order ? order->places[n] : n; }
static inline CeedScalar ScaleOfNode(const NodeOrder *order, CeedInt n) {
  return order && order->scales ? order->scales[n] : 1;
}

// The `permute` step takes nodal values into block order, or if transposed out of it.
typedef struct {
  NodeOrder order;
  const CeedInt8
      *signs;  // A restriction's, as in Bands, or NULL. With them, the width is 1 or a multiple of the lanes.
  bool is_transposed;
} Permutation;

// Plane `z` of the values, or of the gradient, of a 3D tensor basis with two nodes to an axis.
typedef struct {
  const CeedScalar *interp, *grad;  // [Q][2]
  CeedSize          Q, z, num_comp, width, direction_stride;
  bool              is_gradient;
} LinearPlane;

// Some points of an element, and their rows. Component c of point q is at indices[q] * point_stride + c.
typedef struct {
  const CeedInt *indices;
  CeedSize       count, point_stride, num_comp;
  CeedSize       row_length;  // A multiple of the lanes, up to which a gather repeats the last point.
  CeedSize       lead;        // A gather prefetches the points that come this much later in the list.
} PointList;

// A copy of `count` rows of `length` values. Zeros pad each copy to `padded_length`, a multiple of the lanes, if that
// is longer.
typedef struct {
  CeedSize count, length, padded_length, from_stride, to_stride;
  bool     add;
} RowCopy;

// A form that a component of point data may have in an element: a constant times a factor for each point.
typedef struct {
  const CeedScalar *reciprocals;  // Of the factors.
  CeedSize          num_points, point_stride;
  CeedScalar        least_factor, tolerance;  // The least magnitude of a factor, at most 1; a relative error.
} PointForm;

// The 1D shape functions of a tensor basis at the `count` points of a batch. Order 0 is the values and order 1 the
// derivatives. A table of products has order k for the products in which k of the two factors are derivatives.
enum { MAX_SHAPE_ORDER = 2 };
typedef struct {
  CeedInt     dim, P, order;
  CeedSize    count;
  CeedScalar *table;  // [vector of points][order][MAX_AXES][P][lane]
} Shapes;

static inline CeedSize ShapeIndex(CeedSize P, int order, int axis, CeedSize node) {
  return (order * MAX_AXES + axis) * P + node;
}

// A term is a product of shape functions of the given order along each axis. Term 0 is the value, term 1 + d is the
// derivative along axis d, and the rest have order 2 in all.
enum { NUM_POINTS_TERMS = 10 };
static inline int PointsTerm(int x, int y, int z) {
  return x + y + z == 0 ? 0 : x + y + z == 1 ? 1 + y + 2 * z : 4 + y + 2 * z + (z > 0);
}

// The arrays of an evaluation at points, or of its transpose. The kernels touch only the real points of a row.
typedef struct {
  CeedScalar *rows[NUM_POINTS_TERMS];  // The values at the points for each term's first component, or NULL.
  CeedSize    num_comp, comp_stride;
  CeedScalar *nodal;
  CeedScalar *work;  // For the transpose: an aligned vector for each node of a plane.
  bool        add;   // Whether the transpose adds to `nodal`.
} PointsTask;

typedef void (*PointsFunction)(const Shapes *shapes, const PointsTask *task);

typedef struct {
  // Fills a table of order 0 or 1, from a row of coordinates for each axis.
  void (*tabulate)(const Shapes *shapes, CeedBasis basis, const CeedScalar *coordinates, CeedSize axis_stride);
  PointsFunction evaluate[2], integrate[MAX_SHAPE_ORDER + 1];  // By the highest order among the terms.
} PointKernels;

struct Kernels {
  const char *name;
  CeedInt     lanes;             // Scalars in a vector.
  CeedInt     entry_lanes;       // How many times each entry of an even-odd matrix is repeated in memory.
  bool        prefetches_pairs;  // Of pages; see PrefetchCursor.

  // These functions find an even-odd kernel, or return NULL. For PrefetchesInLoop, each line is one iteration; so is
  // each row of inputs in the planes of a single-element batch, which counts as two vectors.
  StepFunction (*find_lines)(const KernelMatrix *matrix, CeedSize inner, bool add);
  StepFunction (*find_multi_axis)(const KernelMatrix *matrix, MultiAxisKind kind, int num_axes, CeedInt width);
  // The product prefetches once for every two vectors in a tile of c, rounded up.
  void (*product)(const Product *product, PrefetchCursor *cursor);

  // Gather and scatter prefetch once for each vector of pieces, twice if they are of 3, or once for every two pieces of
  // a single-element batch. Only a wider batch has as many spares, and may have `signs`.
  void (*gather)(const Pieces *pieces, const uint32_t *offsets, const CeedInt8 *signs, const CeedScalar *from,
                 CeedScalar *to, PrefetchCursor *cursor);
  void (*scatter)(const Pieces *pieces, const uint32_t *offsets, const CeedInt8 *signs, const CeedScalar *from,
                  CeedScalar *to, PrefetchCursor *cursor);
  // Only the gather takes more than one range for each element. It prefetches once for every four vectors.
  // The batch's elements are those listed, or with no list the first ones.
  void (*gather_ranges)(const Ranges *shape, const CeedInt *elements, const CeedScalar *from, CeedScalar *to,
                        PrefetchCursor cursor);
  void (*scatter_ranges)(const Ranges *shape, const CeedInt *elements, bool add, const CeedScalar *from,
                         CeedScalar *to);

  void (*gather_points)(const PointList *list, const CeedScalar *from, CeedScalar *to);
  void (*scatter_points)(const PointList *list, bool add, const CeedScalar *from, CeedScalar *to);
  // This kernel touches nothing beyond its rows.
  void (*copy_rows)(const RowCopy *copy, const CeedScalar *from, CeedScalar *to);

  // These steps see `outer` components of `inner` values. In an interlaced array, the component is the fastest index.
  StepFunction copy, interlace, deinterlace, orient;

  // This step's data is a Permutation. It sees `outer` components, with `inner` elements at each node.
  // With several elements, it prefetches once for each node.
  StepFunction permute;

  // This step's data is a LinearPlane, whose width is a multiple of `lanes`.
  StepFunction linear_plane;

  // This kernel zeroes too, with a spare prefetch for every four vectors.
  void (*zero_and_prefetch)(CeedScalar *values, CeedSize count, PrefetchCursor *cursor);
  // On arrays that are in L1, this kernel is several times as fast as memset.
  void (*zero)(CeedScalar *values, CeedSize count);

  // out[r][j] (+)= weights[r] rows[r][j]
  void (*scale_rows)(CeedSize num_rows, CeedSize length, const CeedScalar *weights, CeedSize weight_stride,
                     const CeedScalar *rows, bool add, CeedScalar *out);

  // Finds the constants of one component, which starts at `starts` in a vector of elements; NaN where none fits.
  void (*find_constants)(const PointForm *form, const CeedScalar *const *starts, CeedScalar *constants);
  // Whether any of the constants marks an exception.
  bool (*has_nan)(CeedSize count, const CeedScalar *values);
  // Rounds to floats, and returns false if a value is out of their normal range.
  bool (*narrow)(CeedSize count, const CeedScalar *from, float *to);
  // This kernel is gather_ranges for floats, and also takes a single-element batch. It prefetches as often.
  void (*widen_ranges)(const Ranges *shape, const CeedInt *elements, const float *from, CeedScalar *to,
                       PrefetchCursor cursor);
  // out[k][q][l] = in[k][l] data[q], for k < outer, q < inner and l < in_stride, which is the batch's width.
  StepFunction broadcast;

  const PointKernels *(*find_point_kernels)(CeedBasis basis);
  // Fills a table with the products of each shape function with itself.
  void (*square_shapes)(const Shapes *shapes, const Shapes *products);
  // Multiplies out one term of order 0 or 1, to a row of whole vectors for each node of the element.
  void (*expand_shapes)(const Shapes *shapes, int term, CeedSize node_stride, CeedScalar *out);
};

extern const Kernels baseline_kernels, avx2_kernels, avx512_kernels, zen_kernels;
