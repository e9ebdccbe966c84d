// Sum factorisation for a batch of tensor elements. In each stage a thread takes whole lines along one axis through
// their contractions in registers; between stages, threads change lines through shared memory. The order is
//   y, on lines gathered from memory;   x, in place;   z, on the column that the thread then gives the QFunction
// and back. So neighbouring threads differ in x whenever they touch global memory, and values and all derivatives come
// from one pass with two exchanges. An axis that the element lacks has one node, one point and no work.
//
// There are two variations. A thread may gather a whole x-y plane, if that is small, and so save an exchange. Or it may
// gather along z and interpolate at once (*z first*). That costs an exchange, but a column then holds only its values
// and their derivative along z, which leaves it registers for its loads. The generator chooses by the macros
// HAS_PLANES and IS_Z_FIRST, so that the compiler spends no time on the other variations.
#pragma once

#include "jit-source/common/contract.h"
#include "jit-source/fused/point_data.h"
#include "jit-source/fused/sorted_scatter.h"

enum { STAGE_Y, STAGE_X, STAGE_Z, NUM_STAGES };
enum { MAX_Y_LINES = HAS_PLANES ? MAX_LINE : 1 };

// A *line* is a 1D fibre of an element. A *slot* is one quantity that a stage carries for each component: the values so
// far, or the derivative that one stage has made.
enum { SLOT_VALUES, SLOT_DY, SLOT_DX, SLOT_DZ, NUM_SLOTS };

// An evaluation holds the fields that share one vector, restriction and basis, and so one gather. All members but
// `s_start` are literals. In shared memory, each slot of each component is a stack of planes, and a plane holds the
// whole batch.
typedef struct JIT_BY_VALUE {
  Nodes                  nodes;
  int                    dim;
  bool                   has_values, has_grad;
  int                    row_stride, elem_stride, plane_stride, comp_stride;
  LineMatrix             interp, grad;
  LineMatrix             point_grad;  // From the values at the points. Only z first uses it.
  JIT_SHARED CeedScalar *s_start;
} Evaluation;

JIT_INLINE bool HasStage(JIT_IN(Evaluation) eval, int stage) {
  return stage == STAGE_X || eval.dim > (stage == STAGE_Y ? 1 : 2);
}
JIT_INLINE int PointsAlong(JIT_IN(Evaluation) eval, int stage) {
  return HasStage(eval, stage) ? eval.interp.num_out : 1;
}
JIT_INLINE int LastStage(JIT_IN(Evaluation) eval) { return eval.dim == 3 ? STAGE_Z : STAGE_X; }

// Whether `slot` is in use before `stage`.
JIT_INLINE bool HoldsSlot(JIT_IN(Evaluation) eval, int stage, int slot) {
  if (slot == SLOT_VALUES) return eval.has_values || stage <= LastStage(eval);
  return eval.has_grad && slot <= stage && HasStage(eval, slot - 1);
}

// Where a slot lies. The last derivative takes the place of values that no field wants.
JIT_INLINE int SlotOffset(JIT_IN(Evaluation) eval, int slot) {
  const bool is_first = slot == SLOT_VALUES || (slot - 1 == LastStage(eval) && !eval.has_values);

  return is_first ? 0 : (eval.dim == 1 ? 1 : slot) * eval.nodes.num_comp * eval.comp_stride;
}

// The evaluation as a column sees it. If z was interpolated first, the planes already lie at the points.
JIT_INLINE Evaluation AlongZ(Evaluation eval) {
  const LineMatrix identity = {MATRIX_IDENTITY, eval.interp.num_out, eval.interp.num_out, 0, 0, eval.interp.values};

  if (IS_Z_FIRST) eval.interp = identity, eval.grad = eval.point_grad;
  return eval;
}

JIT_INLINE void ContractSlots(JIT_IN(Evaluation) eval, int stage, CeedScalar r_slots[NUM_SLOTS][MAX_LINE]) {
  if (!HasStage(eval, stage)) return;
  if (eval.has_grad) ContractLine(eval.grad, r_slots[SLOT_VALUES], r_slots[1 + stage]);
  JIT_UNROLL for (int slot = 0; slot <= stage; slot++) {
    if (HoldsSlot(eval, stage + 1, slot)) ContractLine(eval.interp, r_slots[slot], r_slots[slot]);
  }
}

// The transpose of ContractSlots.
JIT_INLINE void ContractSlotsTransposed(JIT_IN(Evaluation) eval, int stage, CeedScalar r_slots[NUM_SLOTS][MAX_LINE]) {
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
JIT_INLINE void LoadSlots(JIT_IN(Evaluation) eval, int stage, int n, int offset, int stride,
                          CeedScalar r_slots[][MAX_LINE]) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    if (HoldsSlot(eval, stage, slot))
      LoadLine(n, eval.s_start + SlotOffset(eval, slot) + offset, stride, r_slots[slot]);
  }
}

JIT_INLINE void StoreSlots(JIT_IN(Evaluation) eval, int stage, int n, CeedScalar r_slots[][MAX_LINE], int offset,
                           int stride) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    if (HoldsSlot(eval, stage, slot))
      StoreLine(n, r_slots[slot], eval.s_start + SlotOffset(eval, slot) + offset, stride);
  }
}

// ---- Between global and shared memory: a thread takes a line of nodes, or a plane ----

// The y lines that a thread takes side by side, and their length.
JIT_INLINE int NumYLines(JIT_IN(Evaluation) eval) { return HAS_PLANES ? eval.interp.num_in : 1; }
JIT_INLINE int YLength(JIT_IN(Evaluation) eval) { return eval.nodes.length / NumYLines(eval); }

JIT_INLINE int NodeLineOffset(JIT_IN(Evaluation) eval, NodeLine line) {
  const unsigned count = eval.interp.num_in / NumYLines(eval);

  return line.index % count + line.index / count * (IS_Z_FIRST ? eval.row_stride : eval.plane_stride) +
         line.e * eval.elem_stride + line.c * eval.comp_stride;
}

// A thread's y lines are r_lines[x][slot][y]. These two move one row of them into and out of a line along x.
JIT_INLINE void TakeRow(JIT_IN(Evaluation) eval, int y, CeedScalar r_lines[][NUM_SLOTS][MAX_LINE],
                        CeedScalar r_row[][MAX_LINE]) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    JIT_UNROLL for (int x = 0; x < NumYLines(eval) && HoldsSlot(eval, STAGE_X, slot); x++) r_row[slot][x] =
        r_lines[x][slot][y];
  }
}

JIT_INLINE void PutRow(JIT_IN(Evaluation) eval, int y, CeedScalar r_row[][MAX_LINE],
                       CeedScalar r_lines[][NUM_SLOTS][MAX_LINE]) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    JIT_UNROLL for (int x = 0; x < NumYLines(eval) && HoldsSlot(eval, STAGE_X, slot); x++) r_lines[x][slot][y] =
        r_row[slot][x];
  }
}

// Contracts a thread's nodes along each axis that they span, into shared memory.
JIT_INLINE void ContractFromNodes(JIT_IN(Evaluation) eval, int offset, const CeedScalar *r_nodes) {
  CeedScalar r_lines[MAX_Y_LINES][NUM_SLOTS][MAX_LINE], r_row[NUM_SLOTS][MAX_LINE];

  if (IS_Z_FIRST) {
    ContractLine(eval.interp, r_nodes, r_row[0]);
    StoreLine(eval.interp.num_out, r_row[0], eval.s_start + offset, eval.plane_stride);
    return;
  }
  JIT_UNROLL for (int x = 0; x < NumYLines(eval); x++) {
    JIT_UNROLL for (int y = 0; y < YLength(eval); y++) r_lines[x][SLOT_VALUES][y] = r_nodes[y * NumYLines(eval) + x];
    ContractSlots(eval, STAGE_Y, r_lines[x]);
  }
  if (!HAS_PLANES) StoreSlots(eval, STAGE_X, PointsAlong(eval, STAGE_Y), r_lines[0], offset, eval.row_stride);
  JIT_UNROLL for (int y = 0; y < PointsAlong(eval, STAGE_Y) && HAS_PLANES; y++) {
    TakeRow(eval, y, r_lines, r_row);
    ContractSlots(eval, STAGE_X, r_row);
    StoreSlots(eval, STAGE_Z, eval.interp.num_out, r_row, offset + y * eval.row_stride, 1);
  }
}

// The transpose of ContractFromNodes.
JIT_INLINE void ContractToNodes(JIT_IN(Evaluation) eval, int offset, CeedScalar *r_nodes) {
  CeedScalar r_lines[MAX_Y_LINES][NUM_SLOTS][MAX_LINE], r_row[NUM_SLOTS][MAX_LINE];

  if (IS_Z_FIRST) {
    LoadLine(eval.interp.num_out, eval.s_start + offset, eval.plane_stride, r_row[0]);
    ContractLine(LineMatrixTransposed(eval.interp), r_row[0], r_nodes);
    return;
  }
  if (!HAS_PLANES) LoadSlots(eval, STAGE_X, PointsAlong(eval, STAGE_Y), offset, eval.row_stride, r_lines[0]);
  JIT_UNROLL for (int y = 0; y < PointsAlong(eval, STAGE_Y) && HAS_PLANES; y++) {
    LoadSlots(eval, STAGE_Z, eval.interp.num_out, offset + y * eval.row_stride, 1, r_row);
    ContractSlotsTransposed(eval, STAGE_X, r_row);
    PutRow(eval, y, r_row, r_lines);
  }
  JIT_UNROLL for (int x = 0; x < NumYLines(eval); x++) {
    ContractSlotsTransposed(eval, STAGE_Y, r_lines[x]);
    JIT_UNROLL for (int y = 0; y < YLength(eval); y++) r_nodes[y * NumYLines(eval) + x] = r_lines[x][SLOT_VALUES][y];
  }
}

// The round that may be partial comes first: the compiler moves its loads here, where they still overlap the others.
JIT_INLINE void ShareNodes(Batch batch, JIT_IN(Evaluation) eval, const CeedScalar *r_nodes) {
  JIT_UNROLL for (int round = NumNodeRounds(batch, eval.nodes) - 1; round >= 0; round--) {
    if (!BatchHasItem(batch, round, NumNodeLines(batch, eval.nodes))) continue;
    ContractFromNodes(eval, NodeLineOffset(eval, NodeLineOf(batch, eval.nodes, round)),
                      r_nodes + round * eval.nodes.length);
  }
}

JIT_INLINE void ScatterNodes(Batch batch, JIT_IN(Evaluation) eval, Scatter scatter, const int *r_offsets) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, eval.nodes); round++) {
    const NodeLine line = NodeLineOf(batch, eval.nodes, round);
    CeedScalar     r_nodes[MAX_Y_LINES * MAX_LINE];

    if (!line.is_live) continue;
    ContractToNodes(eval, NodeLineOffset(eval, line), r_nodes);
    JIT_UNROLL for (int i = 0; i < eval.nodes.length; i++) {
      ScatterNode(scatter, eval.nodes, line, i, r_offsets[round * eval.nodes.length + i], r_nodes[i]);
    }
  }
}

// Leaves the nodal values in shared memory, for the sorted scatter. A plane must have room for P rows.
JIT_INLINE void KeepNodes(Batch batch, JIT_IN(Evaluation) eval) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, eval.nodes) && HasStage(eval, STAGE_Y); round++) {
    const NodeLine line   = NodeLineOf(batch, eval.nodes, round);
    const int      offset = NodeLineOffset(eval, line);
    CeedScalar     r_nodes[MAX_Y_LINES * MAX_LINE];

    if (!line.is_live) continue;
    ContractToNodes(eval, offset, r_nodes);
    JIT_UNROLL for (int i = 0; i < eval.nodes.length; i++) {
      eval.s_start[offset + i % NumYLines(eval) +
                   i / NumYLines(eval) * (IS_Z_FIRST ? eval.plane_stride : eval.row_stride)] = r_nodes[i];
    }
  }
}

// ---- A stage in shared memory: x; y after z first; and z where columns would not fit in registers ----

JIT_INLINE void ContractInPlace(JIT_IN(Evaluation) eval, int stage, bool is_transposed, int offset) {
  const int P = eval.interp.num_in, Q = eval.interp.num_out,
            stride = stage == STAGE_X   ? 1
                     : stage == STAGE_Y ? eval.row_stride
                                        : eval.plane_stride;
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
JIT_INLINE void ContractShared(Batch batch, JIT_IN(Evaluation) eval, int stage, bool is_transposed,
                               JIT_GLOBAL const unsigned short *starts, int num_lines) {
  _Pragma("unroll 4") for (int round = 0; round < BatchNumRounds(batch, num_lines); round++) {
    if (BatchHasItem(batch, round, num_lines))
      ContractInPlace(eval, stage, is_transposed, starts[BatchItem(batch, round)]);
  }
}

// ---- The points. A column longer than one point is a whole z line, and its thread does the z stage. ----

JIT_INLINE int ColumnOffset(JIT_IN(Evaluation) eval, Column column) {
  const unsigned q = column.q, Q = eval.interp.num_out, area = Q * PointsAlong(eval, STAGE_Y);
  const unsigned z = column.step > area ? q / area : 0, place = q - z * area;

  return z * eval.plane_stride + column.e * eval.elem_stride + place + place / Q * (eval.row_stride - Q);
}

JIT_INLINE int SlotOfAxis(int axis) { return axis == 0 ? SLOT_DX : axis == 1 ? SLOT_DY : SLOT_DZ; }

JIT_INLINE void ReadSlots(JIT_IN(Evaluation) eval, int offset, bool has_z, int first, int end, CeedScalar *r_values,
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
JIT_INLINE void ReadColumn(JIT_IN(Evaluation) eval, Column column, int first, int end, CeedScalar *r_values,
                           CeedScalar *r_grad, int stride) {
  ReadSlots(AlongZ(eval), ColumnOffset(eval, column), column.length > 1, first, end, r_values, r_grad, stride);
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
  // With z first, WriteInPlane has stored all slots but the first.
  const int stage = IS_Z_FIRST ? STAGE_Y : has_z ? STAGE_Z : NUM_STAGES;

  eval = AlongZ(eval);
  JIT_UNROLL for (int c = 0; c < eval.nodes.num_comp; c++) {
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    JIT_UNROLL for (int k = 0; k < column.length; k++) {
      if (eval.has_values) r_slots[SLOT_VALUES][k] = r_values[k * stride + c];
      JIT_UNROLL for (int axis = 0; axis < (eval.has_grad ? eval.dim : 0); axis++) {
        r_slots[SlotOfAxis(axis)][k] = r_grad[k * stride + axis * eval.nodes.num_comp + c];
      }
    }
    if (has_z) ContractSlotsTransposed(eval, STAGE_Z, r_slots);
    StoreSlots(eval, stage, has_z ? eval.interp.num_in : 1, r_slots, ColumnOffset(eval, column) + c * eval.comp_stride,
               eval.plane_stride);
  }
}

// With z first, the derivatives along x and y need no z stage, and so no registers beyond their
// point. ReadInPlane and WriteInPlane move them for point `k` of a column.
JIT_INLINE JIT_SHARED CeedScalar *InPlane(JIT_IN(Evaluation) eval, Column column, int k, int i) {
  return eval.s_start + ColumnOffset(eval, column) + k * eval.plane_stride +
         SlotOffset(eval, SlotOfAxis(i / eval.nodes.num_comp)) + i % eval.nodes.num_comp * eval.comp_stride;
}

JIT_INLINE void ReadInPlane(JIT_IN(Evaluation) eval, Column column, int k, CeedScalar *r_grad) {
  JIT_UNROLL for (int i = 0; i < 2 * eval.nodes.num_comp; i++) r_grad[i] = *InPlane(eval, column, k, i);
}

JIT_INLINE void WriteInPlane(JIT_IN(Evaluation) eval, Column column, int k, const CeedScalar *r_grad) {
  JIT_UNROLL for (int i = 0; i < 2 * eval.nodes.num_comp; i++) InPlane(eval, column, k, i)[0] = r_grad[i];
}
