// Kernels for a tensor basis at arbitrary points, with a point in each lane. Rows of points are padded to whole
// vectors.
#pragma once

#include "backends/cpu/kernels/lanes.h"

INLINE CeedScalar *ShapeRow(const PointsTask *task, int axis, bool is_derivative, CeedInt node) {
  return task->shapes + ((CeedSize)(2 * axis + is_derivative) * task->P + node) * task->row_length;
}

// An axis that the basis lacks has one node, whose shape function is 1.
INLINE CeedInt NodesAlong(const PointsTask *task, int axis) { return axis < task->dim ? task->P : 1; }
INLINE Lanes   Shape(const PointsTask *task, int axis, bool is_derivative, CeedInt node, CeedSize q) {
    return axis < task->dim ? Load(ShapeRow(task, axis, is_derivative, node) + q)
                            : (Lanes){0} + (CeedScalar)!is_derivative;
}

static void Tabulate(const PointsTask *task, CeedInt Q, const CeedScalar *chebyshev, const CeedScalar *coordinates) {
  memset(task->shapes, 0, task->row_length * 2 * task->dim * task->P * sizeof *task->shapes);
  for (int axis = 0; axis < task->dim; axis++) {
    for (CeedSize q = 0; q < task->row_length; q += LANES) {
      // The recurrence starts from T(-1) = T(1) = x and T(0) = 1.
      const Lanes x = Load(coordinates + axis * task->row_length + q), zero = {0};
      Lanes       before = x, value = zero + 1, slope_before = zero + 1, slope = zero;

      for (CeedInt k = 0; k < Q; k++) {
        const Lanes next = 2 * x * value - before, next_slope = 2 * (value + x * slope) - slope_before;

        for (CeedInt n = 0; n < task->P; n++) {
          CeedScalar *shape = ShapeRow(task, axis, false, n) + q, *derivative = ShapeRow(task, axis, true, n) + q;

          Store(shape, Load(shape) + chebyshev[k * task->P + n] * value);
          Store(derivative, Load(derivative) + chebyshev[k * task->P + n] * slope);
        }
        before = value, value = next, slope_before = slope, slope = next_slope;
      }
    }
  }
}

// Here and in the transpose, entry 0 of a sum is the value, and entry 1 + d the derivative along axis d.
static void EvaluateAtPoints(const PointsTask *task) {
  for (CeedSize q = 0; q < task->row_length; q += LANES) {
    const CeedScalar *u       = task->nodal;
    Lanes             cube[4] = {{0}};

    for (CeedInt z = 0; z < NodesAlong(task, 2); z++) {
      Lanes plane[3] = {{0}};

      for (CeedInt y = 0; y < NodesAlong(task, 1); y++) {
        Lanes line[2] = {{0}};

        for (CeedInt x = 0; x < task->P; x++, u++) {
          UNROLLED for (int k = 0; k < 2; k++) line[k] += *u * Load(ShapeRow(task, 0, k, x) + q);
        }
        UNROLLED for (int k = 0; k < 3; k++) plane[k] += Shape(task, 1, k == 2, y, q) * line[k % 2];
      }
      UNROLLED for (int k = 0; k < 4; k++) cube[k] += Shape(task, 2, k == 3, z, q) * plane[k % 3];
    }
    if (task->values) Store(task->values + q, cube[0]);
    for (int d = 0; task->gradients && d < task->dim; d++) {
      Store(task->gradients + d * task->direction_stride + q, cube[1 + d]);
    }
  }
}

static void IntegrateAtPoints(const PointsTask *task) {
  const CeedSize num_nodes = (CeedSize)task->P * NodesAlong(task, 1) * NodesAlong(task, 2);

  memset(task->work, 0, num_nodes * sizeof(Lanes));
  for (CeedSize q = 0; q < task->row_length; q += LANES) {
    CeedScalar *sum     = task->work;
    Lanes       cube[4] = {{0}};

    if (task->values) cube[0] = Load(task->values + q);
    for (int d = 0; task->gradients && d < task->dim; d++) {
      cube[1 + d] = Load(task->gradients + d * task->direction_stride + q);
    }
    for (CeedInt z = 0; z < NodesAlong(task, 2); z++) {
      Lanes plane[3] = {{0}};

      UNROLLED for (int k = 0; k < 4; k++) plane[k % 3] += Shape(task, 2, k == 3, z, q) * cube[k];
      for (CeedInt y = 0; y < NodesAlong(task, 1); y++) {
        Lanes line[2] = {{0}};

        UNROLLED for (int k = 0; k < 3; k++) line[k % 2] += Shape(task, 1, k == 2, y, q) * plane[k];
        for (CeedInt x = 0; x < task->P; x++, sum += LANES) {
          Store(sum, Load(sum) + line[0] * Load(ShapeRow(task, 0, false, x) + q) +
                         line[1] * Load(ShapeRow(task, 0, true, x) + q));
        }
      }
    }
  }
  for (CeedSize n = 0; n < num_nodes; n++) {
    CeedScalar total = 0;

    UNROLLED for (int l = 0; l < LANES; l++) total += task->work[n * LANES + l];
    task->nodal[n] = total;
  }
}
