// From nodes to arbitrary points. A thread takes a point, evaluates the 1D shape functions in registers, and contracts
// its element's nodes in shared memory axis by axis. Define MAX_LINE, the most nodes or Chebyshev terms along an axis,
// first.
#pragma once

#include "jit-source/fused/points_batch.h"

// What an output sums at each node. For point blocks, the evaluation has a component for each entry of a block.
enum { SUMS_OUTPUT, SUMS_DIAGONAL, SUMS_POINT_BLOCKS };

// An evaluation holds the fields that share one vector, restriction and basis. All members but `s_start` are literals.
// An input's slot has its nodes as [component][node]. An output's has the sums of one run as [component][box][node].
typedef struct JIT_BY_VALUE {
  int                            sums, dim, P, num_terms;
  JIT_CONSTANT const CeedScalar *chebyshev;  // [num_terms][P]
  int                            num_comp, num_nodes;
  bool                           is_interlaced, has_values, has_grad;
  bool                           rolls_planes;          // The loop over z is too long to unroll.
  int                            box_rows, box_planes;  // A box has whole x lines.
  // Along the first axes, which a box spans, it sums Chebyshev terms and turns them into nodes at the end. A thread
  // finds those terms from one coordinate, which costs less than loading the shape functions.
  int num_modal_axes;
  // A record has those coordinates and then the other axes' shape functions, as [value or slope][axis][node]. It has
  // the outputs as [direction][component].
  int                    in_record, shapes_in_record;
  int                    slot_stride;
  JIT_SHARED CeedScalar *s_start;
} Evaluation;

// A function's value and slope at one coordinate. An axis beyond the dimension has one function, which is 1.
typedef struct {
  CeedScalar value, slope;
} Shape;

// The rounds of a gather or scatter whose loads are in flight together.
enum { NODES_IN_FLIGHT = 2 };

// Adding -0 changes no value, so the compiler drops the first addition of a sum that starts with it.
#define EMPTY_SUM (-(CeedScalar)0)

JIT_INLINE int NumAlong(Evaluation eval, int axis) { return axis < eval.dim ? eval.P : 1; }

// A thread takes all components of a node. Spare slots name element 0, so the first loads need not wait for the number
// of live ones.
JIT_INLINE void GatherSlots(PointBatch batch, Evaluation eval, Restriction r, JIT_GLOBAL const CeedScalar *u) {
  const unsigned count = batch.row[ROW_LIVE] * eval.num_nodes, last_slot = batch.num_slots - 1;
  unsigned       first = JIT_THREAD;

  do {
    int     r_elements[NODES_IN_FLIGHT];
    JitSize r_indices[NODES_IN_FLIGHT];

    JIT_UNROLL for (int i = 0; i < NODES_IN_FLIGHT; i++) {
      const unsigned item = first + i * batch.num_threads, slot = item / eval.num_nodes;

      r_elements[i] = batch.first_elem + batch.row[ROW_SLOTS + (slot < last_slot ? slot : last_slot)];
      r_indices[i]  = RestrictionIndex(r, r_elements[i], 0, item % eval.num_nodes);
    }
    JIT_UNROLL for (int i = 0; i < NODES_IN_FLIGHT * eval.num_comp; i++) {
      const unsigned         round = i / eval.num_comp, item = first + round * batch.num_threads;
      const int              c = i % eval.num_comp, n = item % eval.num_nodes;
      JIT_SHARED CeedScalar *s_node = eval.s_start + item / eval.num_nodes * eval.slot_stride + c * eval.num_nodes + n;

      if (item >= count) continue;
      if (r.orientation == ORIENTATION_NONE) StartCopy(s_node, u + r_indices[round] + c * r.comp_stride);
      else *s_node = RestrictionRead(r, u, r_elements[round], c, n);
    }
    first += NODES_IN_FLIGHT * batch.num_threads;
  } while (first < count);
}

JIT_INLINE void EvaluateChebyshev(Evaluation eval, CeedScalar x, Shape *r_terms) {
  r_terms[0].value = 1;
  r_terms[0].slope = 0;
  JIT_UNROLL for (int k = 1; k < eval.num_terms; k++) {
    r_terms[k].value = k == 1 ? x : 2 * x * r_terms[k - 1].value - r_terms[k - 2].value;
    r_terms[k].slope = k == 1   ? 1
                       : k == 2 ? 4 * x
                                : 2 * x * r_terms[k - 1].slope + (2 * r_terms[k - 1].value - r_terms[k - 2].slope);
  }
}

JIT_INLINE Shape ShapeOf(Evaluation eval, int axis, const Shape *r_terms, int node) {
  Shape shape = {axis < eval.dim ? eval.chebyshev[node] : 1, EMPTY_SUM};

  JIT_UNROLL for (int k = 1; k < (axis < eval.dim ? eval.num_terms : 0); k++) {
    shape.value += eval.chebyshev[k * eval.P + node] * r_terms[k].value;
    shape.slope += eval.chebyshev[k * eval.P + node] * r_terms[k].slope;
  }
  return shape;
}

JIT_INLINE void EvaluateShapes(Evaluation eval, int axis, const CeedScalar *r_x, Shape *r_shapes) {
  Shape r_terms[MAX_LINE];

  EvaluateChebyshev(eval, r_x[axis], r_terms);
  JIT_UNROLL for (int i = 0; i < NumAlong(eval, axis); i++) r_shapes[i] = ShapeOf(eval, axis, r_terms, i);
}

// Adds what one plane of nodes gives to the values and the gradient of all components.
JIT_INLINE void AddPlane(Evaluation eval, JIT_SHARED const CeedScalar *s_plane, const Shape *r_x, const Shape *r_y,
                         Shape z, CeedScalar *r_values, CeedScalar *r_grad) {
  JIT_UNROLL for (int c = 0; c < eval.num_comp; c++) {
    CeedScalar value = EMPTY_SUM, dx = EMPTY_SUM, dy = EMPTY_SUM;

    JIT_UNROLL for (int j = 0; j < NumAlong(eval, 1); j++) {
      Shape line = {EMPTY_SUM, EMPTY_SUM};

      JIT_UNROLL for (int i = 0; i < eval.P; i++) {
        const CeedScalar node = s_plane[c * eval.num_nodes + j * eval.P + i];

        line.value += r_x[i].value * node;
        line.slope += r_x[i].slope * node;
      }
      value += r_y[j].value * line.value;
      dx += r_y[j].value * line.slope;
      dy += r_y[j].slope * line.value;
    }
    if (eval.has_values) r_values[c] += z.value * value;
    if (eval.has_grad) r_grad[c] += z.value * dx;
    if (eval.has_grad && eval.dim > 1) r_grad[eval.num_comp + c] += z.value * dy;
    if (eval.has_grad && eval.dim > 2) r_grad[2 * eval.num_comp + c] += z.slope * value;
  }
}

JIT_INLINE void EvaluateAtPoint(Evaluation eval, Point point, const CeedScalar *r_coordinates, CeedScalar *r_values,
                                CeedScalar *r_grad) {
  JIT_SHARED const CeedScalar *s_nodes = eval.s_start + point.slot * eval.slot_stride;
  Shape                        r_x[MAX_LINE], r_y[MAX_LINE], r_z_terms[MAX_LINE];

  EvaluateShapes(eval, 0, r_coordinates, r_x);
  EvaluateShapes(eval, 1, r_coordinates, r_y);
  EvaluateChebyshev(eval, r_coordinates[2], r_z_terms);
  JIT_UNROLL for (int i = 0; i < eval.has_values * eval.num_comp; i++) r_values[i]        = EMPTY_SUM;
  JIT_UNROLL for (int i = 0; i < eval.has_grad * eval.dim * eval.num_comp; i++) r_grad[i] = EMPTY_SUM;
  if (eval.rolls_planes) {
    JIT_ROLLED for (int k = 0; k < NumAlong(eval, 2); k++) {
      AddPlane(eval, s_nodes + k * eval.P * eval.P, r_x, r_y, ShapeOf(eval, 2, r_z_terms, k), r_values, r_grad);
    }
  } else {
    JIT_UNROLL for (int k = 0; k < NumAlong(eval, 2); k++) {
      AddPlane(eval, s_nodes + k * eval.P * eval.P, r_x, r_y, ShapeOf(eval, 2, r_z_terms, k), r_values, r_grad);
    }
  }
}

JIT_INLINE int ShapeInRecord(Evaluation eval, int axis, int node, bool is_slope) {
  const int first = eval.num_modal_axes;

  return eval.shapes_in_record + first + (is_slope * (eval.dim - first) + axis - first) * eval.P + node;
}

JIT_INLINE void KeepShapes(Evaluation eval, Point point, const CeedScalar *r_coordinates, bool keeps_slopes) {
  JIT_UNROLL for (int axis = 0; axis < eval.num_modal_axes; axis++) point.s_record[eval.shapes_in_record + axis] =
      r_coordinates[axis];
  JIT_UNROLL for (int axis = eval.num_modal_axes; axis < eval.dim; axis++) {
    Shape r_shapes[MAX_LINE];

    EvaluateShapes(eval, axis, r_coordinates, r_shapes);
    JIT_UNROLL for (int i = 0; i < eval.P; i++) {
      point.s_record[ShapeInRecord(eval, axis, i, false)] = r_shapes[i].value;
      if (keeps_slopes) point.s_record[ShapeInRecord(eval, axis, i, true)] = r_shapes[i].slope;
    }
  }
}

// Reads what a box needs along an axis: `count` functions from `first` on. The last box may reach past the last node,
// whose function it then repeats.
JIT_INLINE void ReadShapes(Evaluation eval, JIT_SHARED const CeedScalar *s_record, int axis, int first, int count,
                           Shape *r_shapes) {
  if (axis < eval.num_modal_axes) {
    EvaluateChebyshev(eval, s_record[eval.shapes_in_record + axis], r_shapes);
    return;
  }
  JIT_UNROLL for (int i = 0; i < count; i++) {
    const int node = eval.P % count == 0 || first + i < eval.P ? first + i : eval.P - 1;

    r_shapes[i].value = axis < eval.dim ? s_record[ShapeInRecord(eval, axis, node, false)] : 1;
    r_shapes[i].slope = axis < eval.dim && eval.has_grad ? s_record[ShapeInRecord(eval, axis, node, true)] : 0;
  }
}

// A box's functions along each axis, at one point.
typedef struct {
  Shape x[MAX_LINE], y[MAX_LINE], z[MAX_LINE];
} BoxShapes;

JIT_INLINE void ReadBoxShapes(Evaluation eval, JIT_SHARED const CeedScalar *s_record, int row, int plane,
                              BoxShapes *r_box) {
  ReadShapes(eval, s_record, 0, 0, eval.P, r_box->x);
  ReadShapes(eval, s_record, 1, row, eval.box_rows, r_box->y);
  ReadShapes(eval, s_record, 2, plane, eval.box_planes, r_box->z);
}
