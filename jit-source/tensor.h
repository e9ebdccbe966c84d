// Sum factorisation for a batch of tensor elements. In each stage a thread takes whole lines along one axis through
// their contractions in registers; between stages, threads change lines through shared memory. The order is
//   y, on lines gathered from memory;   x, in place;   z, on the column that the thread then gives the QFunction
// and back. So neighbouring threads differ in x whenever they touch global memory, and values and all derivatives come
// from one pass with two exchanges. An axis that the element lacks has one node, one point and no work.
#pragma once

#include "jit-source/batch.h"
#include "jit-source/contract.h"
#include "jit-source/pattern.h"

enum { STAGE_Y, STAGE_X, STAGE_Z, NUM_STAGES };

// What a stage carries for each component: the values so far, and the derivative that each stage has made.
enum { LINE_VALUES, LINE_DY, LINE_DX, LINE_DZ, NUM_LINES };

// The nodal values that one restriction and one basis share between the fields of one vector. All but `s_start` are
// literals. In shared memory, each line of each component is a stack of planes, and a plane holds the whole batch.
typedef struct {
  Nodes                  nodes;
  int                    dim;
  bool                   has_values, has_grad;
  int                    row_stride, elem_stride, plane_stride, comp_stride;
  LineMatrix             interp, grad;
  JIT_SHARED CeedScalar *s_start;
} Channel;

JIT_INLINE bool HasStage(Channel f, int stage) { return stage == STAGE_X || f.dim > (stage == STAGE_Y ? 1 : 2); }
JIT_INLINE int  PointsAlong(Channel f, int stage) { return HasStage(f, stage) ? f.interp.num_out : 1; }
JIT_INLINE int  LastStage(Channel f) { return f.dim == 3 ? STAGE_Z : STAGE_X; }

// Whether `line` is in use before `stage`.
JIT_INLINE bool HoldsLine(Channel f, int stage, int line) {
  if (line == LINE_VALUES) return f.has_values || stage <= LastStage(f);
  return f.has_grad && line <= stage && HasStage(f, line - 1);
}

// Where a line lies. The last derivative takes the place of values that no field wants.
JIT_INLINE int LineOffset(Channel f, int line) {
  const bool is_first = line == LINE_VALUES || (line - 1 == LastStage(f) && !f.has_values);

  return is_first ? 0 : (f.dim == 1 ? 1 : line) * f.nodes.num_comp * f.comp_stride;
}

JIT_INLINE void AdvanceLines(Channel f, int stage, CeedScalar r_lines[NUM_LINES][MAX_LINE]) {
  if (!HasStage(f, stage)) return;
  if (f.has_grad) ContractLine(f.grad, r_lines[LINE_VALUES], r_lines[1 + stage]);
  JIT_UNROLL for (int line = 0; line <= stage; line++) {
    if (HoldsLine(f, stage + 1, line)) ContractLine(f.interp, r_lines[line], r_lines[line]);
  }
}

// The transpose of AdvanceLines.
JIT_INLINE void RetreatLines(Channel f, int stage, CeedScalar r_lines[NUM_LINES][MAX_LINE]) {
  const LineMatrix interp = LineMatrixTransposed(f.interp), grad = LineMatrixTransposed(f.grad);
  CeedScalar      *r_values = r_lines[LINE_VALUES];

  if (!HasStage(f, stage)) return;
  JIT_UNROLL for (int line = 1; line <= stage; line++) {
    if (HoldsLine(f, stage, line)) ContractLine(interp, r_lines[line], r_lines[line]);
  }
  if (!f.has_grad) {
    ContractLine(interp, r_values, r_values);
  } else if (HoldsLine(f, stage + 1, LINE_VALUES)) {
    ContractLinePair(interp, r_values, grad, r_lines[1 + stage], r_values);
  } else {
    ContractLine(grad, r_lines[1 + stage], r_values);
  }
}

// These move the first `n` entries of all lines that are in use before `stage`.
JIT_INLINE void LoadLines(Channel f, int stage, int n, int offset, int stride, CeedScalar r_lines[][MAX_LINE]) {
  JIT_UNROLL for (int line = 0; line < NUM_LINES; line++) {
    if (HoldsLine(f, stage, line)) LoadLine(n, f.s_start + LineOffset(f, line) + offset, stride, r_lines[line]);
  }
}

JIT_INLINE void StoreLines(Channel f, int stage, int n, CeedScalar r_lines[][MAX_LINE], int offset, int stride) {
  JIT_UNROLL for (int line = 0; line < NUM_LINES; line++) {
    if (HoldsLine(f, stage, line)) StoreLine(n, r_lines[line], f.s_start + LineOffset(f, line) + offset, stride);
  }
}

// ---- The y stage, between global and shared memory ----

JIT_INLINE int NodeLineOffset(Channel f, NodeLine line) {
  const unsigned P = f.interp.num_in;

  return line.index % P + line.index / P * f.plane_stride + line.e * f.elem_stride + line.c * f.comp_stride;
}

// The round that may be partial comes first: the compiler moves its loads here, where they still overlap the others.
JIT_INLINE void ShareNodes(Batch batch, Channel f, const CeedScalar *r_nodes) {
  JIT_UNROLL for (int round = NumNodeRounds(batch, f.nodes) - 1; round >= 0; round--) {
    CeedScalar r_lines[NUM_LINES][MAX_LINE];

    if (!BatchHasItem(batch, round, NumNodeLines(batch, f.nodes))) continue;
    CopyLine(f.nodes.length, r_nodes + round * f.nodes.length, r_lines[LINE_VALUES]);
    AdvanceLines(f, STAGE_Y, r_lines);
    StoreLines(f, STAGE_X, PointsAlong(f, STAGE_Y), r_lines, NodeLineOffset(f, NodeLineOf(batch, f.nodes, round)),
               f.row_stride);
  }
}

JIT_INLINE void RetreatToNodes(Channel f, NodeLine line, CeedScalar r_lines[][MAX_LINE]) {
  LoadLines(f, STAGE_X, PointsAlong(f, STAGE_Y), NodeLineOffset(f, line), f.row_stride, r_lines);
  RetreatLines(f, STAGE_Y, r_lines);
}

JIT_INLINE void ScatterNodes(Batch batch, Channel f, Scatter scatter, const int *r_offsets) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, f.nodes); round++) {
    const NodeLine line = NodeLineOf(batch, f.nodes, round);
    CeedScalar     r_lines[NUM_LINES][MAX_LINE];

    if (!line.is_live) continue;
    RetreatToNodes(f, line, r_lines);
    JIT_UNROLL for (int y = 0; y < f.nodes.length; y++) {
      ScatterNode(scatter, f.nodes, line, y, r_offsets[round * f.nodes.length + y], r_lines[LINE_VALUES][y]);
    }
  }
}

// Leaves the nodal values in shared memory instead, for a scatter in another order. It needs P <= Q.
JIT_INLINE void KeepNodes(Batch batch, Channel f) {
  JIT_UNROLL for (int round = 0; round < NumNodeRounds(batch, f.nodes) && HasStage(f, STAGE_Y); round++) {
    const NodeLine line = NodeLineOf(batch, f.nodes, round);
    CeedScalar     r_lines[NUM_LINES][MAX_LINE];

    if (!line.is_live) continue;
    RetreatToNodes(f, line, r_lines);
    StoreLine(f.nodes.length, r_lines[LINE_VALUES], f.s_start + NodeLineOffset(f, line), f.row_stride);
  }
}

// ---- A stage in shared memory: x, and also z where columns would not fit in registers ----

JIT_INLINE void ContractInPlace(Channel f, int stage, bool is_transposed, int offset) {
  const int  P = f.interp.num_in, Q = f.interp.num_out, stride = stage == STAGE_X ? 1 : f.plane_stride;
  const int  from = is_transposed ? stage + 1 : stage, to = is_transposed ? stage : stage + 1;
  CeedScalar r_lines[NUM_LINES][MAX_LINE];

  LoadLines(f, from, is_transposed ? Q : P, offset, stride, r_lines);
  if (is_transposed) {
    RetreatLines(f, stage, r_lines);
  } else {
    AdvanceLines(f, stage, r_lines);
  }
  JIT_UNROLL for (int line = 0; line < NUM_LINES; line++) {
    // With nodes at the points, only the line that this stage's derivative goes to has changed.
    const bool is_new = f.has_grad && line == (is_transposed ? LINE_VALUES : 1 + stage);

    if (!HoldsLine(f, to, line) || (f.interp.form == MATRIX_IDENTITY && !is_new)) continue;
    StoreLine(is_transposed ? P : Q, r_lines[line], f.s_start + LineOffset(f, line) + offset, stride);
  }
}

// The lines start at `starts`, which lists them so that neighbouring threads use different banks.
JIT_INLINE void ContractShared(Batch batch, Channel f, int stage, bool is_transposed,
                               JIT_GLOBAL const unsigned short *starts, int num_lines) {
  _Pragma("unroll 4") for (int round = 0; round < BatchNumRounds(batch, num_lines); round++) {
    if (BatchHasItem(batch, round, num_lines))
      ContractInPlace(f, stage, is_transposed, starts[BatchItem(batch, round)]);
  }
}

// ---- The points. A column longer than one point is a whole z line, and its thread does the z stage. ----

JIT_INLINE int ColumnOffset(Channel f, Column column) {
  const unsigned q = column.q, Q = f.interp.num_out, area = Q * PointsAlong(f, STAGE_Y);
  const unsigned z = column.step > area ? q / area : 0, place = q - z * area;

  return z * f.plane_stride + column.e * f.elem_stride + place + place / Q * (f.row_stride - Q);
}

JIT_INLINE int LineOfAxis(int axis) { return axis == 0 ? LINE_DX : axis == 1 ? LINE_DY : LINE_DZ; }

JIT_INLINE void ReadLines(Channel f, int offset, bool has_z, int first, int end, CeedScalar *r_values,
                          CeedScalar *r_grad, int stride) {
  JIT_UNROLL for (int c = 0; c < f.nodes.num_comp; c++) {
    CeedScalar r_lines[NUM_LINES][MAX_LINE];

    LoadLines(f, has_z ? STAGE_Z : NUM_STAGES, has_z ? f.interp.num_in : 1, offset + c * f.comp_stride, f.plane_stride,
              r_lines);
    if (has_z) AdvanceLines(f, STAGE_Z, r_lines);
    JIT_UNROLL for (int k = first; k < end; k++) {
      if (f.has_values) r_values[k * stride + c] = r_lines[LINE_VALUES][k];
      JIT_UNROLL for (int axis = 0; axis < (f.has_grad ? f.dim : 0); axis++) {
        r_grad[k * stride + axis * f.nodes.num_comp + c] = r_lines[LineOfAxis(axis)][k];
      }
    }
  }
}

// Gives points `first` up to `end` of a column their fields, which start at `r_values` and `r_grad` for the column's
// first point and lie `stride` further on for each next one. What the other points would need is never computed.
JIT_INLINE void ReadColumn(Channel f, Column column, int first, int end, CeedScalar *r_values, CeedScalar *r_grad,
                           int stride) {
  ReadLines(f, ColumnOffset(f, column), column.length > 1, first, end, r_values, r_grad, stride);
}

// The same for one point of a z line, where `k` need not be a literal. The matrices must be plain.
JIT_INLINE void ReadColumnPoint(Channel f, Column column, int k, CeedScalar *r_values, CeedScalar *r_grad) {
  const int offset = ColumnOffset(f, column);

  f.interp = LineMatrixRow(f.interp, k);
  f.grad   = LineMatrixRow(f.grad, k);
  ReadLines(f, offset, true, 0, 1, r_values, r_grad, 0);
}

// Outputs may lie where inputs did, since a thread writes only the places that it alone has read.
JIT_INLINE void WriteColumn(Channel f, Column column, const CeedScalar *r_values, const CeedScalar *r_grad,
                            int stride) {
  const bool has_z = column.length > 1;

  JIT_UNROLL for (int c = 0; c < f.nodes.num_comp; c++) {
    CeedScalar r_lines[NUM_LINES][MAX_LINE];

    JIT_UNROLL for (int k = 0; k < column.length; k++) {
      if (f.has_values) r_lines[LINE_VALUES][k] = r_values[k * stride + c];
      JIT_UNROLL for (int axis = 0; axis < (f.has_grad ? f.dim : 0); axis++) {
        r_lines[LineOfAxis(axis)][k] = r_grad[k * stride + axis * f.nodes.num_comp + c];
      }
    }
    if (has_z) RetreatLines(f, STAGE_Z, r_lines);
    StoreLines(f, has_z ? STAGE_Z : NUM_STAGES, has_z ? f.interp.num_in : 1, r_lines,
               ColumnOffset(f, column) + c * f.comp_stride, f.plane_stride);
  }
}
