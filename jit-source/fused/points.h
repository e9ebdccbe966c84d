// From arbitrary points back to nodes. Each point leaves its shape functions and outputs in its record, and a thread
// sums a box of nodes over a run of points in registers. Define MAX_BOX, the most nodes in a box, first.
#pragma once

#include "jit-source/fused/points_diagonal.h"

JIT_INLINE void KeepOutputs(Evaluation eval, Point point, const CeedScalar *r_values, const CeedScalar *r_grad) {
  const int split = eval.has_values * eval.num_comp;

  JIT_UNROLL for (int i = 0; i < split + eval.has_grad * eval.dim * eval.num_comp; i++) {
    point.s_record[eval.in_record + i] = i < split ? r_values[i] : r_grad[i - split];
  }
}

// Whether function `i` of a box has a slope along an axis. The first Chebyshev term has none.
JIT_INLINE bool HasSlope(Evaluation eval, int axis, int i) {
  return eval.has_grad && axis < eval.dim && (i > 0 || axis >= eval.num_modal_axes);
}

// Adds what one point gives to a box. `s_value` is the point's first output of the box's component.
JIT_INLINE void AddToBox(Evaluation eval, JIT_SHARED const CeedScalar *s_value, const BoxShapes *r_box,
                         CeedScalar *r_sums) {
  JIT_SHARED const CeedScalar *s_grad = s_value + eval.has_values * eval.num_comp;

  JIT_UNROLL for (int k = 0; k < eval.box_planes; k++) {
    const Shape z         = r_box->z[k];
    const bool  has_plane = eval.has_values || HasSlope(eval, 2, k);
    CeedScalar  plane     = eval.has_values ? z.value * *s_value : EMPTY_SUM;

    if (HasSlope(eval, 2, k)) plane += z.slope * s_grad[2 * eval.num_comp];
    JIT_UNROLL for (int j = 0; j < eval.box_rows; j++) {
      const Shape y    = r_box->y[j];
      CeedScalar  line = has_plane ? y.value * plane : EMPTY_SUM;

      if (HasSlope(eval, 1, j)) line += y.slope * (z.value * s_grad[eval.num_comp]);
      JIT_UNROLL for (int i = 0; i < eval.P; i++) {
        CeedScalar *sum = r_sums + (k * eval.box_rows + j) * eval.P + i;

        if (has_plane || HasSlope(eval, 1, j)) *sum += r_box->x[i].value * line;
        if (HasSlope(eval, 0, i)) *sum += r_box->x[i].slope * (y.value * (z.value * *s_grad));
      }
    }
  }
}

JIT_INLINE int      BoxSize(Evaluation eval) { return eval.P * eval.box_rows * eval.box_planes; }
JIT_INLINE int      BoxStride(Evaluation eval) { return BoxSize(eval) | 1; }
JIT_INLINE unsigned BoxesAlongY(Evaluation eval) { return (NumAlong(eval, 1) + eval.box_rows - 1) / eval.box_rows; }
JIT_INLINE unsigned BoxesAlongZ(Evaluation eval) { return (NumAlong(eval, 2) + eval.box_planes - 1) / eval.box_planes; }

// Turns sums of Chebyshev terms into sums of shape functions, along the axis whose entries are `step` apart.
JIT_INLINE void TermsToNodes(Evaluation eval, int step, CeedScalar *r_sums) {
  JIT_UNROLL for (int line = 0; line < BoxSize(eval) / eval.P; line++) {
    CeedScalar *r_line = r_sums + line / step * step * eval.P + line % step, r_terms[MAX_LINE];

    JIT_UNROLL for (int k = 0; k < eval.P; k++) r_terms[k] = r_line[k * step];
    JIT_UNROLL for (int i = 0; i < eval.P; i++) {
      r_line[i * step] = EMPTY_SUM;
      JIT_UNROLL for (int k = 0; k < eval.P; k++) r_line[i * step] += eval.chebyshev[k * eval.P + i] * r_terms[k];
    }
  }
}

// A thread sums one box of one component over one run. Neighbouring threads share the run, and so most of their loads.
JIT_INLINE void SumRuns(PointBatch batch, Evaluation eval) {
  const unsigned num_boxes = BoxesAlongY(eval) * BoxesAlongZ(eval), per_run = num_boxes * eval.num_comp;

  for (unsigned item = JIT_THREAD; item < batch.s_row[ROW_RUNS] * per_run; item += batch.num_threads) {
    const int run = item / per_run, c = item / num_boxes % eval.num_comp, slot = FindSlot(batch, run, RUN_SHIFT);
    const int row     = item % BoxesAlongY(eval) * eval.box_rows,
              plane   = item % num_boxes / BoxesAlongY(eval) * eval.box_planes;
    const int  length = batch.s_row[ROW_RUN_LENGTH], slot_end = SlotEnd(batch, slot, POINT_SHIFT);
    const int  start = SlotStart(batch, slot, POINT_SHIFT) + (run - SlotStart(batch, slot, RUN_SHIFT)) * length;
    const int  end   = start + length < slot_end ? start + length : slot_end;
    CeedScalar r_sums[MAX_BOX] = {0};

    JIT_ROLLED for (int p = start; p < end; p++) {
      JIT_SHARED const CeedScalar *s_record = batch.s_records + p * batch.record_stride;
      BoxShapes                    r_box;

      ReadBoxShapes(eval, s_record, row, plane, &r_box);
      if (eval.sums == SUMS_OUTPUT) AddToBox(eval, s_record + eval.in_record + c, &r_box, r_sums);
      else AddProductsToBox(eval, s_record + eval.in_record + c, &r_box, r_sums);
    }
    JIT_UNROLL for (int axis = 0, step = 1; axis < eval.num_modal_axes; axis++, step *= eval.P)
        TermsToNodes(eval, step, r_sums);
    JIT_UNROLL for (int i = 0; i < BoxSize(eval); i++) eval.s_start[item * BoxStride(eval) + i] = r_sums[i];
  }
}

// Node `n` of component `c` of a slot.
typedef struct JIT_BY_VALUE {
  int slot, c, n;
} SlotNode;

// Neighbouring threads get neighbouring addresses: where components are interlaced, they range fastest.
JIT_INLINE SlotNode SlotNodeOf(Evaluation eval, unsigned item) {
  const unsigned num_comp = eval.num_comp, num_nodes = eval.num_nodes;
  const SlotNode node = {(int)(item / (num_comp * num_nodes)),
                         (int)((eval.is_interlaced ? item : item / num_nodes) % num_comp),
                         (int)((eval.is_interlaced ? item / num_comp : item) % num_nodes)};

  return node;
}

JIT_INLINE JitSize ResultIndex(Evaluation eval, Restriction r, int e, SlotNode node) {
  return eval.sums == SUMS_POINT_BLOCKS ? RestrictionPointBlockStart(r, e, node.n) + node.c
                                        : RestrictionIndex(r, e, node.c, node.n);
}

// The sum of a node over the runs of its slot.
JIT_INLINE CeedScalar SumOfNode(PointBatch batch, Evaluation eval, SlotNode node) {
  const unsigned n = node.n, i = n % eval.P, j = n / eval.P % NumAlong(eval, 1), k = n / eval.P / NumAlong(eval, 1);
  const int      box = (node.c * BoxesAlongZ(eval) + k / eval.box_planes) * BoxesAlongY(eval) + j / eval.box_rows;
  const int      at  = box * BoxStride(eval) + (k % eval.box_planes * eval.box_rows + j % eval.box_rows) * eval.P + i;
  CeedScalar     sum = 0;

  JIT_ROLLED for (int run = SlotStart(batch, node.slot, RUN_SHIFT); run < SlotEnd(batch, node.slot, RUN_SHIFT); run++) {
    sum += eval.s_start[run * eval.slot_stride + at];
  }
  return sum;
}

// Only one batch may store an element's nodes. So where an output is not added atomically, a batch that continues an
// element leaves its sums in `carries`, for AddCarries.
JIT_INLINE void ScatterSlots(PointBatch batch, Evaluation eval, Scatter s, JIT_GLOBAL CeedScalar *carries) {
  const unsigned elem_size = eval.num_comp * eval.num_nodes, count = batch.s_row[ROW_LIVE] * elem_size;

  for (unsigned first = JIT_THREAD; first < count; first += NODES_IN_FLIGHT * batch.num_threads) {
    JitSize r_indices[NODES_IN_FLIGHT];

    JIT_UNROLL for (int i = 0; i < NODES_IN_FLIGHT; i++) {
      const unsigned item = first + i * batch.num_threads;
      const SlotNode node = SlotNodeOf(eval, item < count ? item : first);

      r_indices[i] = ResultIndex(eval, s.r, SlotElement(batch, node.slot), node);
    }
    JIT_UNROLL for (int i = 0; i < NODES_IN_FLIGHT; i++) {
      const unsigned item = first + i * batch.num_threads;
      const SlotNode node = SlotNodeOf(eval, item);

      if (item >= count) break;
      const CeedScalar sum = SumOfNode(batch, eval, node);

      if (s.is_exclusive && item < elem_size && batch.s_row[ROW_SKIPPED]) {
        carries[(JitSize)batch.s_row[ROW_CARRY] * elem_size + item] = sum;
      } else {
        ScatterValue(s, SlotElement(batch, node.slot), node.c, node.n, s.v + r_indices[i], sum);
      }
    }
  }
}

// In a second launch, a block adds the carries of one split element in order.
JIT_INLINE void AddCarries(JIT_GLOBAL const int *split, int first_elem, Evaluation eval, Scatter s,
                           JIT_GLOBAL const CeedScalar *carries) {
  const int elem_size = eval.num_comp * eval.num_nodes, e = first_elem + split[SPLIT_ELEMENT];

  s.overwrite = false;
  carries += (JitSize)split[SPLIT_FIRST_CARRY] * elem_size;
  for (int item = JIT_THREAD; item < elem_size; item += JIT_NUM_THREADS) {
    const SlotNode node = SlotNodeOf(eval, item);
    CeedScalar     sum  = 0;

#pragma unroll 16
    for (int i = 0; i < split[SPLIT_CARRIES]; i++) sum += carries[(JitSize)i * elem_size + item];
    ScatterValue(s, e, node.c, node.n, s.v + ResultIndex(eval, s.r, e, node), sum);
  }
}
