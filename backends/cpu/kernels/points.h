// Kernels for a tensor basis at arbitrary points, with a point in each lane. The points form no grid, so each has its
// own shape functions; sums over the nodes are still factorised, one axis at a time.
#pragma once

#include "backends/cpu/kernels/lanes.h"

// Up to this many nodes along an axis, kernels have a fixed size. Their argument `fixed` is that size, or else zero.
enum { MAX_FIXED_NODES = 6 };

#define FOR_NODES(n, fixed, count, ...)                              \
  do {                                                               \
    if ((fixed) > 0) {                                               \
      UNROLLED for (int n = 0; n < (fixed); n++) { __VA_ARGS__; }    \
    } else {                                                         \
      ROLLED for (CeedSize n = 0; n < (count); n++) { __VA_ARGS__; } \
    }                                                                \
  } while (0)

// An axis that the basis lacks has one node, whose shape function is 1.
INLINE CeedSize NodesAlong(const Shapes *shapes, int axis) { return axis < shapes->dim ? shapes->P : 1; }

INLINE CeedSize ShapeOffset(CeedSize P, int order, int axis, CeedSize node) {
  return ShapeIndex(P, order, axis, node) * LANES;
}

// Sums the Chebyshev series of each node, or of its derivative, at the coordinates `x`.
INLINE void TabulateAxis(int fixed, int order, CeedBasis basis, Lanes x, CeedScalar *shapes) {
  const CeedSize    P            = fixed ? fixed : basis->P;
  const CeedScalar *coefficients = basis->chebyshev;
  const Lanes       zero = {0}, twice            = x + x;
  Lanes             held[MAX_FIXED_NODES], *sums = fixed ? held : (Lanes *)shapes;
  Lanes             before = zero + 1, value = x, slope_before = zero, slope = zero + 1;

  FOR_NODES(n, fixed, P, sums[n] = order ? zero : zero + coefficients[n]);
  ROLLED for (CeedInt k = 1; k < basis->Q; k++) {
    const Lanes next = twice * value - before, next_slope = twice * slope + (value + value - slope_before);

    coefficients += P;
    FOR_NODES(n, fixed, P, sums[n] += coefficients[n] * (order ? slope : value));
    before = value, value = next, slope_before = slope, slope = next_slope;
  }
  UNROLLED for (int n = 0; n < fixed; n++) Store(shapes + n * LANES, sums[n]);
}

INLINE void TabulateFixed(int fixed, const Shapes *shapes, CeedBasis basis, const CeedScalar *coordinates,
                          CeedSize axis_stride) {
  const CeedSize P = fixed ? fixed : shapes->P, count = shapes->count;
  CeedScalar    *table = shapes->table;

  for (CeedSize q = 0; q < count; q += LANES, table += ShapeOffset(P, shapes->order + 1, 0, 0)) {
    ROLLED for (int axis = 0; axis < shapes->dim; axis++) {
      const Lanes x = LoadUpTo(coordinates + axis * axis_stride + q, count - q);

      TabulateAxis(fixed, 0, basis, x, table + ShapeOffset(P, 0, axis, 0));
      if (shapes->order) TabulateAxis(fixed, 1, basis, x, table + ShapeOffset(P, 1, axis, 0));
    }
    for (int axis = shapes->dim; axis < MAX_AXES; axis++) {
      Store(table + ShapeOffset(P, 0, axis, 0), (Lanes){0} + 1);
      if (shapes->order) Store(table + ShapeOffset(P, 1, axis, 0), (Lanes){0});
    }
  }
}

// Of the sums for one component at a vector of points, entry 0 is the value and entry 1 + d the derivative along d.
INLINE void SumOverNodes(int fixed, int order, const Shapes *shapes, const CeedScalar *table, const CeedScalar *u,
                         Lanes *cube) {
  const CeedSize P = fixed ? fixed : shapes->P;

  ROLLED for (CeedSize z = 0; z < NodesAlong(shapes, 2); z++) {
    Lanes plane[3] = {{0}};

    FOR_NODES(y, fixed, NodesAlong(shapes, 1), {
      Lanes line[2] = {{0}};

      FOR_NODES(x, fixed, P,
                { UNROLLED for (int k = 0; k <= order; k++) line[k] += u[x] * Load(table + ShapeOffset(P, k, 0, x)); });
      UNROLLED for (int k = 0; k <= 2 * order; k++) plane[k] +=
          Load(table + ShapeOffset(P, k == 2, 1, y)) * line[k % 2];
      u += P;
    });
    UNROLLED for (int k = 0; k <= 3 * order; k++) cube[k] += Load(table + ShapeOffset(P, k == 3, 2, z)) * plane[k % 3];
  }
}

INLINE void EvaluateFixed(int fixed, int order, const Shapes *shapes, const PointsTask *task) {
  const CeedSize    P = fixed ? fixed : shapes->P, count = shapes->count;
  const CeedSize    num_nodes = P * NodesAlong(shapes, 1) * NodesAlong(shapes, 2);
  const CeedScalar *table     = shapes->table;

  for (CeedSize q = 0; q < count; q += LANES, table += ShapeOffset(P, shapes->order + 1, 0, 0)) {
    ROLLED for (CeedSize c = 0; c < task->num_comp; c++) {
      Lanes cube[4] = {{0}};

      SumOverNodes(fixed, order, shapes, table, task->nodal + c * num_nodes, cube);
      UNROLLED for (int k = 0; k <= 3 * order; k++) {
        if (task->rows[k]) StoreUpTo(task->rows[k] + c * task->comp_stride + q, count - q, cube[k]);
      }
    }
  }
}

// Adds the share of one vector of points, which starts at `q`, to the sums for each node in plane `z`.
INLINE void AddToPlane(int fixed, int order, const Shapes *shapes, const PointsTask *task, const CeedScalar *table,
                       CeedSize first, CeedSize count, CeedSize z, Lanes *sums) {
  const CeedSize P                                               = fixed ? fixed : shapes->P;
  Lanes          plane[MAX_SHAPE_ORDER + 1][MAX_SHAPE_ORDER + 1] = {{{0}}};  // [order along y][order along x]

  UNROLLED for (int k = 0; k <= order; k++) {
    UNROLLED for (int j = 0; j <= order - k; j++) {
      UNROLLED for (int i = 0; i <= order - k - j; i++) {
        const CeedScalar *row = task->rows[PointsTerm(i, j, k)];

        if (row) plane[j][i] += Load(table + ShapeOffset(P, k, 2, z)) * LoadUpTo(row + first, count);
      }
    }
  }
  FOR_NODES(y, fixed, NodesAlong(shapes, 1), {
    UNROLLED for (int i = 0; i <= order; i++) {
      Lanes line = Load(table + ShapeOffset(P, 0, 1, y)) * plane[0][i];

      UNROLLED for (int j = 1; j <= order - i; j++) line += Load(table + ShapeOffset(P, j, 1, y)) * plane[j][i];
      FOR_NODES(x, fixed, P, sums[y * P + x] += Load(table + ShapeOffset(P, i, 0, x)) * line);
    }
  });
}

// to[n] (+)= the sum of the lanes of sums[n], for n < count, which is at most LANES.
INLINE void PutLaneSums(int count, const Lanes *sums, bool add, CeedScalar *to) {
  Lanes v[LANES];

  UNROLLED for (int n = 0; n < LANES; n++) v[n] = n < count ? sums[n] : (Lanes){0};
  UNROLLED for (int size = 1; size < LANES; size *= 2) {
    UNROLLED for (int n = 0; n < LANES; n += 2 * size) {
      if (n < count) v[n] = AddBlocks(size, v[n], v[n + size]);
    }
  }
  StoreUpTo(to, count, add ? LoadUpTo(to, count) + v[0] : v[0]);
}

// The sums for a plane of nodes stay in registers while all the points go by.
INLINE void IntegrateFixed(int fixed, int order, const Shapes *shapes, const PointsTask *task) {
  const CeedSize P = fixed ? fixed : shapes->P, size = fixed ? P * P : P * NodesAlong(shapes, 1), count = shapes->count;
  Lanes          held[MAX_FIXED_NODES * MAX_FIXED_NODES], *sums = fixed ? held : (Lanes *)task->work;
  CeedScalar    *nodal = task->nodal;

  ROLLED for (CeedSize c = 0; c < task->num_comp; c++) {
    ROLLED for (CeedSize z = 0; z < NodesAlong(shapes, 2); z++, nodal += size) {
      const CeedScalar *table = shapes->table;

      FOR_NODES(y, fixed, NodesAlong(shapes, 1), FOR_NODES(x, fixed, P, sums[y * P + x] = (Lanes){0}));
      ROLLED for (CeedSize q = 0; q < count; q += LANES, table += ShapeOffset(P, shapes->order + 1, 0, 0)) {
        AddToPlane(fixed, order, shapes, task, table, c * task->comp_stride + q, count - q, z, sums);
      }
      FOR_NODES(k, (fixed * fixed + LANES - 1) / LANES, DivideUp(size, LANES),
                PutLaneSums((int)SizeMin(LANES, size - k * LANES), sums + k * LANES, task->add, nodal + k * LANES));
    }
  }
}

#define EACH_NODE_COUNT(X) X(0) X(2) X(3) X(4) X(5) X(6)

#define DEFINE_POINT_KERNEL(name, body, fixed, order) \
  static void name##fixed(const Shapes *shapes, const PointsTask *task) { body(fixed, order, shapes, task); }
#define DEFINE_POINT_KERNELS(fixed)                                                                                    \
  static void Tabulate##fixed(const Shapes *shapes, CeedBasis basis, const CeedScalar *coordinates, CeedSize stride) { \
    TabulateFixed(fixed, shapes, basis, coordinates, stride);                                                          \
  }                                                                                                                    \
  DEFINE_POINT_KERNEL(EvaluateValues, EvaluateFixed, fixed, 0)                                                         \
  DEFINE_POINT_KERNEL(EvaluateSlopes, EvaluateFixed, fixed, 1)                                                         \
  DEFINE_POINT_KERNEL(IntegrateValues, IntegrateFixed, fixed, 0)                                                       \
  DEFINE_POINT_KERNEL(IntegrateSlopes, IntegrateFixed, fixed, 1)                                                       \
  DEFINE_POINT_KERNEL(IntegrateProducts, IntegrateFixed, fixed, 2)
EACH_NODE_COUNT(DEFINE_POINT_KERNELS)

#define LIST_POINT_KERNELS(fixed)                            \
  [fixed] = {Tabulate##fixed,                                \
             {EvaluateValues##fixed, EvaluateSlopes##fixed}, \
             {IntegrateValues##fixed, IntegrateSlopes##fixed, IntegrateProducts##fixed}},
static const PointKernels point_kernels[] = {EACH_NODE_COUNT(LIST_POINT_KERNELS)};

// The kernels of fixed size take whole planes of nodes, which a line lacks.
static const PointKernels *FindPointKernels(CeedBasis basis) {
  return &point_kernels[basis->dim > 1 && basis->P > 1 && basis->P <= MAX_FIXED_NODES ? basis->P : 0];
}

static void SquareShapes(const Shapes *shapes, const Shapes *products) {
  const CeedSize    P = shapes->P, next = ShapeOffset(P, 1, 0, 0);
  const CeedScalar *from = shapes->table;
  CeedScalar       *to   = products->table;

  for (CeedSize q = 0; q < shapes->count; q += LANES) {
    for (int axis = 0; axis < MAX_AXES; axis++) {
      for (CeedSize n = 0, at = ShapeOffset(P, 0, axis, 0); n < NodesAlong(shapes, axis); n++, at += LANES) {
        const Lanes value = Load(from + at);

        Store(to + at, value * value);
        if (products->order > 0) Store(to + next + at, value * Load(from + next + at));
        if (products->order > 1) Store(to + 2 * next + at, Load(from + next + at) * Load(from + next + at));
      }
    }
    from += (shapes->order + 1) * next;
    to += (products->order + 1) * next;
  }
}

static void ExpandShapes(const Shapes *shapes, int term, CeedSize node_stride, CeedScalar *out) {
  const CeedSize    P     = shapes->P;
  const CeedScalar *table = shapes->table;

  for (CeedSize q = 0; q < shapes->count; q += LANES, table += ShapeOffset(P, shapes->order + 1, 0, 0)) {
    CeedScalar *to = out + q;

    for (CeedSize z = 0; z < NodesAlong(shapes, 2); z++) {
      for (CeedSize y = 0; y < NodesAlong(shapes, 1); y++) {
        const Lanes line =
            Load(table + ShapeOffset(P, term == 3, 2, z)) * Load(table + ShapeOffset(P, term == 2, 1, y));

        for (CeedSize x = 0; x < P; x++, to += node_stride)
          Store(to, line * Load(table + ShapeOffset(P, term == 1, 0, x)));
      }
    }
  }
}
