// Sum factorisation for a batch of tensor elements. In each stage a thread takes whole lines along one axis through
// their contractions in registers; between stages, threads change lines through shared memory. The order is
//   y, on lines gathered from memory;   x, in place;   z, on the column that the thread then gives the QFunction
// and back. So neighbouring threads differ in x whenever they touch global memory, and values and all derivatives come
// from one pass with two exchanges. An axis that the element lacks has one node, one point and no work.
#pragma once

#include "jit-source/common/contract.h"
#include "jit-source/fused/point_data.h"
#include "jit-source/fused/sorted_scatter.h"

enum { STAGE_Y, STAGE_X, STAGE_Z, NUM_STAGES };

// A *line* is a 1D fibre of an element. A *slot* is one quantity that a stage carries for each component: the values so
// far, or the derivative that one stage has made.
enum { SLOT_VALUES, SLOT_DY, SLOT_DX, SLOT_DZ, NUM_SLOTS };

// An evaluation holds the fields that share one vector, restriction and basis, and so one gather. All members but
// `s_start` are literals. In shared memory, each slot of each component is a stack of planes, and a plane holds the
// whole batch.
typedef struct {
  Nodes                  nodes;
  int                    dim;
  bool                   has_values, has_grad;
  int                    row_stride, elem_stride, plane_stride, comp_stride;
  LineMatrix             interp, grad;
  JIT_SHARED CeedScalar *s_start;
} Evaluation;

JIT_INLINE bool HasStage(Evaluation eval, int stage) {
  return stage == STAGE_X || eval.dim > (stage == STAGE_Y ? 1 : 2);
}
JIT_INLINE int PointsAlong(Evaluation eval, int stage) { return HasStage(eval, stage) ? eval.interp.num_out : 1; }
JIT_INLINE int LastStage(Evaluation eval) { return eval.dim == 3 ? STAGE_Z : STAGE_X; }

// Whether `slot` is in use before `stage`.
JIT_INLINE bool HoldsSlot(Evaluation eval, int stage, int slot) {
  if (slot == SLOT_VALUES) return eval.has_values || stage <= LastStage(eval);
  return eval.has_grad && slot <= stage && HasStage(eval, slot - 1);
}

// Where a slot lies. The last derivative takes the place of values that no field wants.
JIT_INLINE int SlotOffset(Evaluation eval, int slot) {
  const bool is_first = slot == SLOT_VALUES || (slot - 1 == LastStage(eval) && !eval.has_values);

  return is_first ? 0 : (eval.dim == 1 ? 1 : slot) * eval.nodes.num_comp * eval.comp_stride;
}

JIT_INLINE void ContractSlots(Evaluation eval, int stage, CeedScalar r_slots[NUM_SLOTS][MAX_LINE]) {
  if (!HasStage(eval, stage)) return;
  if (eval.has_grad) ContractLine(eval.grad, r_slots[SLOT_VALUES], r_slots[1 + stage]);
  JIT_UNROLL for (int slot = 0; slot <= stage; slot++) {
    if (HoldsSlot(eval, stage + 1, slot)) ContractLine(eval.interp, r_slots[slot], r_slots[slot]);
  }
}

// The transpose of ContractSlots.
JIT_INLINE void ContractSlotsTransposed(Evaluation eval, int stage, CeedScalar r_slots[NUM_SLOTS][MAX_LINE]) {
  const LineMatrix interp = LineMatrixTransposed(eval.interp), grad = LineMatrixTransposed(eval.grad);
  CeedScalar      *r_values = r_slots[SLOT_VALUES];

  if (!HasStage(eval, stage)) return;
  JIT_UNROLL for (int slot = 1; slot <= stage; slot++) {
    if (HoldsSlot(eval, stage, slot)) ContractLine(interp, r_slots[slot], r_slots[slot]);
  }
  if (!eval.has_grad) {
    ContractLine(interp, r_values, r_values);
  } else if (HoldsSlot(eval, stage + 1, SLOT_VALUES)) {
    ContractLinePair(interp, r_values, grad, r_slots[1 + stage], r_values);
  } else {
    ContractLine(grad, r_slots[1 + stage], r_values);
  }
}

// LoadSlots and StoreSlots move the first `n` entries of a line, in each slot that is in use before `stage`.
JIT_INLINE void LoadSlots(Evaluation eval, int stage, int n, int offset, int stride, CeedScalar r_slots[][MAX_LINE]) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    if (HoldsSlot(eval, stage, slot))
      LoadLine(n, eval.s_start + SlotOffset(eval, slot) + offset, stride, r_slots[slot]);
  }
}

JIT_INLINE void StoreSlots(Evaluation eval, int stage, int n, CeedScalar r_slots[][MAX_LINE], int offset, int stride) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    if (HoldsSlot(eval, stage, slot))
      StoreLine(n, r_slots[slot], eval.s_start + SlotOffset(eval, slot) + offset, stride);
  }
}

// ---- The y stage, between global and shared memory ----

JIT_INLINE int NodeLineOffset(Evaluation eval, NodeLine line) {
  const unsigned P = eval.interp.num_in;

  return line.index % P + line.index / P * eval.plane_stride + line.e * eval.elem_stride + line.c * eval.comp_stride;
}

// The round that may be partial comes first: the compiler moves its loads here, where they still overlap the others.
JIT_INLINE void ShareNodes(Batch batch, Evaluation eval, const CeedScalar *r_nodes) {
  JIT_UNROLL for (int round = NumNodeRounds(batch, eval.nodes) - 1; round >= 0; round--) {
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    if (!BatchHasItem(batch, round, NumNodeLines(batch, eval.nodes))) continue;
    CopyLine(eval.nodes.length, r_nodes + round * eval.nodes.length, r_slots[SLOT_VALUES]);
    ContractSlots(eval, STAGE_Y, r_slots);
    StoreSlots(eval, STAGE_X, PointsAlong(eval, STAGE_Y), r_slots,
               NodeLineOffset(eval, NodeLineOf(batch, eval.nodes, round)), eval.row_stride);
  }
}

JIT_INLINE void ContractToNodes(Evaluation eval, NodeLine line, CeedScalar r_slots[][MAX_LINE]) {
  LoadSlots(eval, STAGE_X, PointsAlong(eval, STAGE_Y), NodeLineOffset(eval, line), eval.row_stride, r_slots);
  ContractSlotsTransposed(eval, STAGE_Y, r_slots);
}

JIT_INLINE void ScatterNodes(Batch batch, Evaluation eval, Scatter scatter, const int *r_offsets) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, eval.nodes); round++) {
    const NodeLine line = NodeLineOf(batch, eval.nodes, round);
    CeedScalar     r_slots[NUM_SLOTS][MAX_LINE];

    if (!line.is_live) continue;
    ContractToNodes(eval, line, r_slots);
    JIT_UNROLL for (int y = 0; y < eval.nodes.length; y++) {
      ScatterNode(scatter, eval.nodes, line, y, r_offsets[round * eval.nodes.length + y], r_slots[SLOT_VALUES][y]);
    }
  }
}

// Leaves the nodal values in shared memory, for the sorted scatter. The function needs P <= Q.
JIT_INLINE void KeepNodes(Batch batch, Evaluation eval) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, eval.nodes) && HasStage(eval, STAGE_Y); round++) {
    const NodeLine line = NodeLineOf(batch, eval.nodes, round);
    CeedScalar     r_slots[NUM_SLOTS][MAX_LINE];

    if (!line.is_live) continue;
    ContractToNodes(eval, line, r_slots);
    StoreLine(eval.nodes.length, r_slots[SLOT_VALUES], eval.s_start + NodeLineOffset(eval, line), eval.row_stride);
  }
}

// ---- A stage in shared memory: x, and also z where columns would not fit in registers ----

JIT_INLINE void ContractInPlace(Evaluation eval, int stage, bool is_transposed, int offset) {
  const int  P = eval.interp.num_in, Q = eval.interp.num_out, stride = stage == STAGE_X ? 1 : eval.plane_stride;
  const int  from = is_transposed ? stage + 1 : stage, to = is_transposed ? stage : stage + 1;
  CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

  LoadSlots(eval, from, is_transposed ? Q : P, offset, stride, r_slots);
  if (is_transposed) {
    ContractSlotsTransposed(eval, stage, r_slots);
  } else {
    ContractSlots(eval, stage, r_slots);
  }
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    // With nodes at the points, only the slot that this stage's derivative goes to has changed.
    const bool is_new = eval.has_grad && slot == (is_transposed ? SLOT_VALUES : 1 + stage);

    if (!HoldsSlot(eval, to, slot) || (eval.interp.form == MATRIX_IDENTITY && !is_new)) continue;
    StoreLine(is_transposed ? P : Q, r_slots[slot], eval.s_start + SlotOffset(eval, slot) + offset, stride);
  }
}

// The lines start at `starts`, which lists them so that neighbouring threads use different banks.
JIT_INLINE void ContractShared(Batch batch, Evaluation eval, int stage, bool is_transposed,
                               JIT_GLOBAL const unsigned short *starts, int num_lines) {
  _Pragma("unroll 4") for (int round = 0; round < BatchNumRounds(batch, num_lines); round++) {
    if (BatchHasItem(batch, round, num_lines))
      ContractInPlace(eval, stage, is_transposed, starts[BatchItem(batch, round)]);
  }
}

// ---- The points. A column longer than one point is a whole z line, and its thread does the z stage. ----

JIT_INLINE int ColumnOffset(Evaluation eval, Column column) {
  const unsigned q = column.q, Q = eval.interp.num_out, area = Q * PointsAlong(eval, STAGE_Y);
  const unsigned z = column.step > area ? q / area : 0, place = q - z * area;

  return z * eval.plane_stride + column.e * eval.elem_stride + place + place / Q * (eval.row_stride - Q);
}

JIT_INLINE int SlotOfAxis(int axis) { return axis == 0 ? SLOT_DX : axis == 1 ? SLOT_DY : SLOT_DZ; }

JIT_INLINE void ReadSlots(Evaluation eval, int offset, bool has_z, int first, int end, CeedScalar *r_values,
                          CeedScalar *r_grad, int stride) {
  JIT_UNROLL for (int c = 0; c < eval.nodes.num_comp; c++) {
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    LoadSlots(eval, has_z ? STAGE_Z : NUM_STAGES, has_z ? eval.interp.num_in : 1, offset + c * eval.comp_stride,
              eval.plane_stride, r_slots);
    if (has_z) ContractSlots(eval, STAGE_Z, r_slots);
    JIT_UNROLL for (int k = first; k < end; k++) {
      if (eval.has_values) r_values[k * stride + c] = r_slots[SLOT_VALUES][k];
      JIT_UNROLL for (int axis = 0; axis < (eval.has_grad ? eval.dim : 0); axis++) {
        r_grad[k * stride + axis * eval.nodes.num_comp + c] = r_slots[SlotOfAxis(axis)][k];
      }
    }
  }
}

// Gives points `first` up to `end` of a column their fields, which start at `r_values` and `r_grad` for the column's
// first point and lie `stride` further on for each next one. What the other points would need is never computed.
JIT_INLINE void ReadColumn(Evaluation eval, Column column, int first, int end, CeedScalar *r_values, CeedScalar *r_grad,
                           int stride) {
  ReadSlots(eval, ColumnOffset(eval, column), column.length > 1, first, end, r_values, r_grad, stride);
}

// ReadColumn for one point of a z line, where `k` need not be a literal. The matrices must be plain.
JIT_INLINE void ReadColumnPoint(Evaluation eval, Column column, int k, CeedScalar *r_values, CeedScalar *r_grad) {
  const int offset = ColumnOffset(eval, column);

  eval.interp = LineMatrixRow(eval.interp, k);
  eval.grad   = LineMatrixRow(eval.grad, k);
  ReadSlots(eval, offset, true, 0, 1, r_values, r_grad, 0);
}

// Outputs may lie where inputs did, since a thread writes only the places that it alone has read.
JIT_INLINE void WriteColumn(Evaluation eval, Column column, const CeedScalar *r_values, const CeedScalar *r_grad,
                            int stride) {
  const bool has_z = column.length > 1;

  JIT_UNROLL for (int c = 0; c < eval.nodes.num_comp; c++) {
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    JIT_UNROLL for (int k = 0; k < column.length; k++) {
      if (eval.has_values) r_slots[SLOT_VALUES][k] = r_values[k * stride + c];
      JIT_UNROLL for (int axis = 0; axis < (eval.has_grad ? eval.dim : 0); axis++) {
        r_slots[SlotOfAxis(axis)][k] = r_grad[k * stride + axis * eval.nodes.num_comp + c];
      }
    }
    if (has_z) ContractSlotsTransposed(eval, STAGE_Z, r_slots);
    StoreSlots(eval, has_z ? STAGE_Z : NUM_STAGES, has_z ? eval.interp.num_in : 1, r_slots,
               ColumnOffset(eval, column) + c * eval.comp_stride, eval.plane_stride);
  }
}
