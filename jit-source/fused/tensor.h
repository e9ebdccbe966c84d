// Sum factorisation for a batch of tensor elements. In each stage a thread takes whole lines along one axis through
// their contractions in registers; between stages, threads change lines through shared memory. The order is
//   y, on lines gathered from memory;   x, in place;   z, on the column that the thread then gives the QFunction
// and back. So neighbouring threads differ in x whenever they touch global memory, and values and all derivatives come
// from one pass with two exchanges. An axis that the element lacks has one node, one point and no work.
#pragma once

#include "jit-source/common/contract.h"
#include "jit-source/fused/batch.h"
#include "jit-source/fused/sorted_scatter.h"

enum { STAGE_Y, STAGE_X, STAGE_Z, NUM_STAGES };

// What a stage carries for each component: the values so far, and the derivative that each stage has made.
enum { SLOT_VALUES, SLOT_DY, SLOT_DX, SLOT_DZ, NUM_SLOTS };

// The nodal values that one restriction and one basis share between the fields of one vector. All but `s_start` are
// literals. In shared memory, each line of each component is a stack of planes, and a plane holds the whole batch.
typedef struct {
  Nodes                  nodes;
  int                    dim;
  bool                   has_values, has_grad;
  int                    row_stride, elem_stride, plane_stride, comp_stride;
  LineMatrix             interp, grad;
  JIT_SHARED CeedScalar *s_start;
} Evaluation;

JIT_INLINE bool HasStage(Evaluation f, int stage) { return stage == STAGE_X || f.dim > (stage == STAGE_Y ? 1 : 2); }
JIT_INLINE int  PointsAlong(Evaluation f, int stage) { return HasStage(f, stage) ? f.interp.num_out : 1; }
JIT_INLINE int  LastStage(Evaluation f) { return f.dim == 3 ? STAGE_Z : STAGE_X; }

// Whether `line` is in use before `stage`.
JIT_INLINE bool HoldsSlot(Evaluation f, int stage, int line) {
  if (line == SLOT_VALUES) return f.has_values || stage <= LastStage(f);
  return f.has_grad && line <= stage && HasStage(f, line - 1);
}

// Where a line lies. The last derivative takes the place of values that no field wants.
JIT_INLINE int SlotOffset(Evaluation f, int line) {
  const bool is_first = line == SLOT_VALUES || (line - 1 == LastStage(f) && !f.has_values);

  return is_first ? 0 : (f.dim == 1 ? 1 : line) * f.nodes.num_comp * f.comp_stride;
}

JIT_INLINE void AdvanceSlots(Evaluation f, int stage, CeedScalar r_slots[NUM_SLOTS][MAX_LINE]) {
  if (!HasStage(f, stage)) return;
  if (f.has_grad) ContractLine(f.grad, r_slots[SLOT_VALUES], r_slots[1 + stage]);
  JIT_UNROLL for (int line = 0; line <= stage; line++) {
    if (HoldsSlot(f, stage + 1, line)) ContractLine(f.interp, r_slots[line], r_slots[line]);
  }
}

// The transpose of AdvanceSlots.
JIT_INLINE void RetreatSlots(Evaluation f, int stage, CeedScalar r_slots[NUM_SLOTS][MAX_LINE]) {
  const LineMatrix interp = LineMatrixTransposed(f.interp), grad = LineMatrixTransposed(f.grad);
  CeedScalar      *r_values = r_slots[SLOT_VALUES];

  if (!HasStage(f, stage)) return;
  JIT_UNROLL for (int line = 1; line <= stage; line++) {
    if (HoldsSlot(f, stage, line)) ContractLine(interp, r_slots[line], r_slots[line]);
  }
  if (!f.has_grad) {
    ContractLine(interp, r_values, r_values);
  } else if (HoldsSlot(f, stage + 1, SLOT_VALUES)) {
    ContractLinePair(interp, r_values, grad, r_slots[1 + stage], r_values);
  } else {
    ContractLine(grad, r_slots[1 + stage], r_values);
  }
}

// These move the first `n` entries of all lines that are in use before `stage`.
JIT_INLINE void LoadSlots(Evaluation f, int stage, int n, int offset, int stride, CeedScalar r_slots[][MAX_LINE]) {
  JIT_UNROLL for (int line = 0; line < NUM_SLOTS; line++) {
    if (HoldsSlot(f, stage, line)) LoadLine(n, f.s_start + SlotOffset(f, line) + offset, stride, r_slots[line]);
  }
}

JIT_INLINE void StoreSlots(Evaluation f, int stage, int n, CeedScalar r_slots[][MAX_LINE], int offset, int stride) {
  JIT_UNROLL for (int line = 0; line < NUM_SLOTS; line++) {
    if (HoldsSlot(f, stage, line)) StoreLine(n, r_slots[line], f.s_start + SlotOffset(f, line) + offset, stride);
  }
}

// ---- The y stage, between global and shared memory ----

JIT_INLINE int NodeLineOffset(Evaluation f, NodeLine line) {
  const unsigned P = f.interp.num_in;

  return line.index % P + line.index / P * f.plane_stride + line.e * f.elem_stride + line.c * f.comp_stride;
}

// The round that may be partial comes first: the compiler moves its loads here, where they still overlap the others.
JIT_INLINE void ShareNodes(Batch batch, Evaluation f, const CeedScalar *r_nodes) {
  JIT_UNROLL for (int round = NumNodeRounds(batch, f.nodes) - 1; round >= 0; round--) {
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    if (!BatchHasItem(batch, round, NumNodeLines(batch, f.nodes))) continue;
    CopyLine(f.nodes.length, r_nodes + round * f.nodes.length, r_slots[SLOT_VALUES]);
    AdvanceSlots(f, STAGE_Y, r_slots);
    StoreSlots(f, STAGE_X, PointsAlong(f, STAGE_Y), r_slots, NodeLineOffset(f, NodeLineOf(batch, f.nodes, round)),
               f.row_stride);
  }
}

JIT_INLINE void RetreatToNodes(Evaluation f, NodeLine line, CeedScalar r_slots[][MAX_LINE]) {
  LoadSlots(f, STAGE_X, PointsAlong(f, STAGE_Y), NodeLineOffset(f, line), f.row_stride, r_slots);
  RetreatSlots(f, STAGE_Y, r_slots);
}

JIT_INLINE void ScatterNodes(Batch batch, Evaluation f, Scatter scatter, const int *r_offsets) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, f.nodes); round++) {
    const NodeLine line = NodeLineOf(batch, f.nodes, round);
    CeedScalar     r_slots[NUM_SLOTS][MAX_LINE];

    if (!line.is_live) continue;
    RetreatToNodes(f, line, r_slots);
    JIT_UNROLL for (int y = 0; y < f.nodes.length; y++) {
      ScatterNode(scatter, f.nodes, line, y, r_offsets[round * f.nodes.length + y], r_slots[SLOT_VALUES][y]);
    }
  }
}

// Leaves the nodal values in shared memory instead, for a scatter in another order. It needs P <= Q.
JIT_INLINE void KeepNodes(Batch batch, Evaluation f) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, f.nodes) && HasStage(f, STAGE_Y); round++) {
    const NodeLine line = NodeLineOf(batch, f.nodes, round);
    CeedScalar     r_slots[NUM_SLOTS][MAX_LINE];

    if (!line.is_live) continue;
    RetreatToNodes(f, line, r_slots);
    StoreLine(f.nodes.length, r_slots[SLOT_VALUES], f.s_start + NodeLineOffset(f, line), f.row_stride);
  }
}

// ---- A stage in shared memory: x, and also z where columns would not fit in registers ----

JIT_INLINE void ContractInPlace(Evaluation f, int stage, bool is_transposed, int offset) {
  const int  P = f.interp.num_in, Q = f.interp.num_out, stride = stage == STAGE_X ? 1 : f.plane_stride;
  const int  from = is_transposed ? stage + 1 : stage, to = is_transposed ? stage : stage + 1;
  CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

  LoadSlots(f, from, is_transposed ? Q : P, offset, stride, r_slots);
  if (is_transposed) {
    RetreatSlots(f, stage, r_slots);
  } else {
    AdvanceSlots(f, stage, r_slots);
  }
  JIT_UNROLL for (int line = 0; line < NUM_SLOTS; line++) {
    // With nodes at the points, only the line that this stage's derivative goes to has changed.
    const bool is_new = f.has_grad && line == (is_transposed ? SLOT_VALUES : 1 + stage);

    if (!HoldsSlot(f, to, line) || (f.interp.form == MATRIX_IDENTITY && !is_new)) continue;
    StoreLine(is_transposed ? P : Q, r_slots[line], f.s_start + SlotOffset(f, line) + offset, stride);
  }
}

// The lines start at `starts`, which lists them so that neighbouring threads use different banks.
JIT_INLINE void ContractShared(Batch batch, Evaluation f, int stage, bool is_transposed,
                               JIT_GLOBAL const unsigned short *starts, int num_lines) {
  _Pragma("unroll 4") for (int round = 0; round < BatchNumRounds(batch, num_lines); round++) {
    if (BatchHasItem(batch, round, num_lines))
      ContractInPlace(f, stage, is_transposed, starts[BatchItem(batch, round)]);
  }
}

// ---- The points. A column longer than one point is a whole z line, and its thread does the z stage. ----

JIT_INLINE int ColumnOffset(Evaluation f, Column column) {
  const unsigned q = column.q, Q = f.interp.num_out, area = Q * PointsAlong(f, STAGE_Y);
  const unsigned z = column.step > area ? q / area : 0, place = q - z * area;

  return z * f.plane_stride + column.e * f.elem_stride + place + place / Q * (f.row_stride - Q);
}

JIT_INLINE int SlotOfAxis(int axis) { return axis == 0 ? SLOT_DX : axis == 1 ? SLOT_DY : SLOT_DZ; }

JIT_INLINE void ReadSlots(Evaluation f, int offset, bool has_z, int first, int end, CeedScalar *r_values,
                          CeedScalar *r_grad, int stride) {
  JIT_UNROLL for (int c = 0; c < f.nodes.num_comp; c++) {
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    LoadSlots(f, has_z ? STAGE_Z : NUM_STAGES, has_z ? f.interp.num_in : 1, offset + c * f.comp_stride, f.plane_stride,
              r_slots);
    if (has_z) AdvanceSlots(f, STAGE_Z, r_slots);
    JIT_UNROLL for (int k = first; k < end; k++) {
      if (f.has_values) r_values[k * stride + c] = r_slots[SLOT_VALUES][k];
      JIT_UNROLL for (int axis = 0; axis < (f.has_grad ? f.dim : 0); axis++) {
        r_grad[k * stride + axis * f.nodes.num_comp + c] = r_slots[SlotOfAxis(axis)][k];
      }
    }
  }
}

// Gives points `first` up to `end` of a column their fields, which start at `r_values` and `r_grad` for the column's
// first point and lie `stride` further on for each next one. What the other points would need is never computed.
JIT_INLINE void ReadColumn(Evaluation f, Column column, int first, int end, CeedScalar *r_values, CeedScalar *r_grad,
                           int stride) {
  ReadSlots(f, ColumnOffset(f, column), column.length > 1, first, end, r_values, r_grad, stride);
}

// The same for one point of a z line, where `k` need not be a literal. The matrices must be plain.
JIT_INLINE void ReadColumnPoint(Evaluation f, Column column, int k, CeedScalar *r_values, CeedScalar *r_grad) {
  const int offset = ColumnOffset(f, column);

  f.interp = LineMatrixRow(f.interp, k);
  f.grad   = LineMatrixRow(f.grad, k);
  ReadSlots(f, offset, true, 0, 1, r_values, r_grad, 0);
}

// Outputs may lie where inputs did, since a thread writes only the places that it alone has read.
JIT_INLINE void WriteColumn(Evaluation f, Column column, const CeedScalar *r_values, const CeedScalar *r_grad,
                            int stride) {
  const bool has_z = column.length > 1;

  JIT_UNROLL for (int c = 0; c < f.nodes.num_comp; c++) {
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    JIT_UNROLL for (int k = 0; k < column.length; k++) {
      if (f.has_values) r_slots[SLOT_VALUES][k] = r_values[k * stride + c];
      JIT_UNROLL for (int axis = 0; axis < (f.has_grad ? f.dim : 0); axis++) {
        r_slots[SlotOfAxis(axis)][k] = r_grad[k * stride + axis * f.nodes.num_comp + c];
      }
    }
    if (has_z) RetreatSlots(f, STAGE_Z, r_slots);
    StoreSlots(f, has_z ? STAGE_Z : NUM_STAGES, has_z ? f.interp.num_in : 1, r_slots,
               ColumnOffset(f, column) + c * f.comp_stride, f.plane_stride);
  }
}
