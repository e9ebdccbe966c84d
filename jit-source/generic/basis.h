// The generic kernels that apply a basis, for any size and dimension. Arrays have a row for each component.
#pragma once

#include "jit-source/generic/rows.h"

// v[c][a][j][b] = sum over k < num_in of M(j, k) u[c][a][k][b], for j < num_out and b < inner, with a thread for each
// entry of v. M(j, k) is at matrix + j + k * in_stride. A dense basis is the case inner = 1.
GENERIC_KERNEL(Contract)
(JitSize count, JitSize row_length, int num_out, int num_in, int inner, JIT_GLOBAL const CeedScalar *JIT_RESTRICT table,
 JitSize matrix, JitSize in_stride, int add, JIT_ROWS(u), JIT_ROWS(v)) {
  const JitSize t = JitGlobalThread(), c = t / row_length, i = t % row_length, line = i / inner;

  if (t >= count) return;
  JIT_GLOBAL const CeedScalar *m     = table + matrix + line % num_out;
  JIT_GLOBAL const CeedScalar *x     = &JIT_ROW_ENTRY(u, c, line / num_out * num_in * inner + i % inner);
  CeedScalar                   r_sum = add ? JIT_ROW_ENTRY(v, c, i) : 0;

  for (int k = 0; k < num_in; k++) r_sum += m[k * in_stride] * x[k * inner];
  JIT_ROW_ENTRY(v, c, i) = r_sum;
}

// Evaluates the 1D shape functions at arbitrary points, from their [Q][P] Chebyshev coefficients. Row axis * P + j of
// `shapes` gets function j at that coordinate of each point; the dim * P rows after those get the derivatives.
GENERIC_KERNEL(Tabulate)
(JitSize count, JitSize num_points, int dim, int P, int Q, JIT_GLOBAL const CeedScalar *JIT_RESTRICT table,
 JitSize coefficients, JIT_ROWS(coordinates), JIT_ROWS(shapes)) {
  const JitSize t = JitGlobalThread(), point = t % num_points;

  if (t >= count) return;
  const int        row = (int)(t / num_points);
  const CeedScalar x   = JIT_ROW_ENTRY(coordinates, row / P, point);
  // The recurrence starts from T(-1), which equals T(1).
  CeedScalar r_old = x, r_new = 1, r_old_slope = 1, r_new_slope = 0, r_value = 0, r_slope = 0;

  for (int k = 0; k < Q; k++) {
    const CeedScalar coefficient = table[coefficients + k * P + row % P];
    const CeedScalar next = 2 * x * r_new - r_old, next_slope = 2 * (r_new + x * r_new_slope) - r_old_slope;

    r_value += coefficient * r_new;
    r_slope += coefficient * r_new_slope;
    r_old = r_new, r_old_slope = r_new_slope;
    r_new = next, r_new_slope = next_slope;
  }
  JIT_ROW_ENTRY(shapes, row, point)           = r_value;
  JIT_ROW_ENTRY(shapes, dim * P + row, point) = r_slope;
}

// The row of Tabulate's result with function `j` along `axis`, when differentiating along `direction` (-1 for none).
JIT_INLINE int ShapeRow(int dim, int P, int direction, int axis, int j) {
  return (axis == direction ? dim + axis : axis) * P + j;
}

// A thread has one point of one row of `v`, and sums over the element's nodes, a line at a time.
GENERIC_KERNEL(EvaluateAtPoints)
(JitSize count, JitSize num_points, int max_points, int dim, int P, int num_nodes, int num_comp, int is_gradient,
 JIT_ROWS(shapes), JIT_ROWS(u), JIT_ROWS(v)) {
  const JitSize t = JitGlobalThread(), point = t % num_points;

  if (t >= count) return;
  const int                    row = (int)(t / num_points), direction = is_gradient ? row / num_comp : -1;
  JIT_GLOBAL const CeedScalar *nodes = &JIT_ROW_ENTRY(u, row % num_comp, point / max_points * num_nodes);
  CeedScalar                   r_sum = 0;

  for (int line = 0; line < num_nodes / P; line++) {
    CeedScalar r_line = 0;

    for (int j = 0; j < P; j++) r_line += JIT_ROW_ENTRY(shapes, ShapeRow(dim, P, direction, 0, j), point) * *nodes++;
    JIT_ROLLED for (int axis = 1, rest = line; axis < dim; axis++, rest /= P) {
      r_line *= JIT_ROW_ENTRY(shapes, ShapeRow(dim, P, direction, axis, rest % P), point);
    }
    r_sum += r_line;
  }
  JIT_ROW_ENTRY(v, row, point) = r_sum;
}

// The transpose of EvaluateAtPoints. A thread has one node of one component, and sums over the points of its element.
// Their number is the difference of two neighbours in `starts`.
GENERIC_KERNEL(IntegrateAtPoints)
(JitSize count, JitSize row_length, int max_points, int dim, int P, int num_nodes, int num_comp, int is_gradient,
 JIT_GLOBAL const unsigned *JIT_RESTRICT starts, int first, int add, JIT_ROWS(shapes), JIT_ROWS(u), JIT_ROWS(v)) {
  const JitSize t = JitGlobalThread(), c = t / row_length, i = t % row_length, e_in_chunk = i / num_nodes;

  if (t >= count) return;
  const int     node  = (int)(i % num_nodes);
  const JitSize end   = e_in_chunk * max_points + (starts[first + e_in_chunk + 1] - starts[first + e_in_chunk]);
  CeedScalar    r_sum = add ? JIT_ROW_ENTRY(v, c, i) : 0;

  for (int d = 0; d < (is_gradient ? dim : 1); d++) {
    for (JitSize point = e_in_chunk * max_points; point < end; point++) {
      CeedScalar r_term = JIT_ROW_ENTRY(u, d * num_comp + c, point);

      JIT_ROLLED for (int axis = 0, rest = node; axis < dim; axis++, rest /= P) {
        r_term *= JIT_ROW_ENTRY(shapes, ShapeRow(dim, P, is_gradient ? d : -1, axis, rest % P), point);
      }
      r_sum += r_term;
    }
  }
  JIT_ROW_ENTRY(v, c, i) = r_sum;
}
