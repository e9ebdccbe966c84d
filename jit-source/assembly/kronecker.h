// The assembly method for bases with Kronecker factors (core/analysis/kronecker.h). One batch has all points. The
// entries between an output and an input block are a contraction of D with products of the two blocks' 1D functions:
// along x into shared memory, for ASSEMBLY_OUT_TILE output nodes at a time, and then along y and z in a thread. A
// diagonal pairs each block, and each node, only with itself. Two dimensions are three with a single plane.
//
// The generator also defines MAX_LINE, and calls AssemblyWritePair for each pair of blocks in place of the other
// methods' three functions.
#pragma once

#include "jit-source/assembly/assembly.h"
#include "jit-source/common/contract.h"

// Slot 0 is a block's values, and slot 1 + a its derivative along axis a. After the contraction along x, slots 0 and 1
// have the same factors and merge, so three kinds remain: those that differentiate along neither, y or z.
enum { ASSEMBLY_SLOTS = 4, ASSEMBLY_KINDS = 3 };

typedef struct {
  // For each slot, the group's direction that it adds to, counted from 1 and negated if it is subtracted; or zero.
  int                            value, dx, dy, dz;
  LineMatrix                     values[3], slopes[3];  // They are plain.
  JIT_CONSTANT const int        *nodes;  // The caller's function `nodes[i]` is `scales[i]` times product i.
  JIT_CONSTANT const CeedScalar *scales;
} AssemblyBlock;

JIT_INLINE int AssemblySlotTerm(AssemblyBlock block, int slot) {
  return slot == 0 ? block.value : slot == 1 ? block.dx : slot == 2 ? block.dy : block.dz;
}

JIT_INLINE int AssemblyKindOf(int slot) { return slot < 2 ? 0 : slot - 1; }

JIT_INLINE int AssemblyHasKind(AssemblyBlock block, int kind) {
  return AssemblySlotTerm(block, kind + 1) || (kind == 0 && block.value);
}

// Counts the block's kinds before `kind`.
JIT_INLINE int AssemblyRank(AssemblyBlock block, int kind) {
  return (kind > 0 && AssemblyHasKind(block, 0)) + (kind > 1 && block.dy) + (kind > 2 && block.dz);
}

JIT_INLINE bool AssemblyHasKinds(AssemblyBlock out, AssemblyBlock in, int b, int a) {
  return AssemblyHasKind(out, b) && AssemblyHasKind(in, a) && (!ASSEMBLY_IS_SYMMETRIC || a <= b);
}

// 1D function `i` of a block along an axis, or its derivative, at point `q`.
JIT_INLINE CeedScalar AssemblyFactor(AssemblyBlock block, int axis, bool is_derivative, int q, int i) {
  return (is_derivative ? block.slopes[axis].values : block.values[axis].values)[q * block.values[axis].num_in + i];
}

// The input nodes along an axis that go with each output node.
JIT_INLINE int AssemblyPartners(AssemblyBlock in, int axis) { return ASSEMBLY_IS_MATRIX ? in.values[axis].num_in : 1; }

JIT_INLINE int AssemblyTileLength(AssemblyBlock out) { return AssemblyMin(ASSEMBLY_OUT_TILE, out.values[0].num_in); }

// After D, shared memory holds [output kind][input kind][item][z][y][output node along x][input node along x].
JIT_INLINE int AssemblyXLength(AssemblyBlock out, AssemblyBlock in) {
  return ASSEMBLY_ITEMS * ASSEMBLY_BATCH / out.values[0].num_out * AssemblyTileLength(out) * AssemblyPartners(in, 0);
}

JIT_INLINE int AssemblyXStart(AssemblyBlock out, AssemblyBlock in, int b, int a) {
  const int row = AssemblyRank(out, b), column = AssemblyRank(in, a);
  const int term = ASSEMBLY_IS_SYMMETRIC ? AssemblyTerm(row, column) : row * AssemblyRank(in, ASSEMBLY_KINDS) + column;

  return ASSEMBLY_D_LENGTH + term * AssemblyXLength(out, in);
}

// The entry of D between two slots, of which a symmetric D has the sum with its mirror image.
JIT_INLINE CeedScalar AssemblyEntry(JIT_SHARED const CeedScalar *s_d, int out_term, int in_term, int item, int q) {
  const int        b = (out_term < 0 ? -out_term : out_term) - 1, a = (in_term < 0 ? -in_term : in_term) - 1;
  const CeedScalar entry =
      s_d[AssemblyDIndex(ASSEMBLY_IS_SYMMETRIC && a > b ? AssemblyTerm(a, b) : AssemblyTerm(b, a), item, q)];

  return out_term * in_term < 0 ? -entry : entry;
}

// Computes entry `place` of each pair of kinds, in the tile that starts at output node `first`.
JIT_INLINE void AssemblyContractX(AssemblyBlock out, AssemblyBlock in, int first, unsigned place,
                                  JIT_SHARED CeedScalar *s_memory) {
  const unsigned Q_x = out.values[0].num_out, partners = AssemblyPartners(in, 0), tile = AssemblyTileLength(out);
  const unsigned line = place / partners / tile, num_lines = ASSEMBLY_BATCH / Q_x;
  const int      i = first + place / partners % tile, j = ASSEMBLY_IS_MATRIX ? place % partners : i;
  CeedScalar     r_sums[ASSEMBLY_KINDS * ASSEMBLY_KINDS];

  if (i >= out.values[0].num_in) return;
  StartSums(ASSEMBLY_KINDS * ASSEMBLY_KINDS, r_sums);
  JIT_UNROLL for (int slots = 0; slots < ASSEMBLY_SLOTS * ASSEMBLY_SLOTS; slots++) {
    const int b = slots / ASSEMBLY_SLOTS, a = slots % ASSEMBLY_SLOTS;

    if (!AssemblySlotTerm(out, b) || !AssemblySlotTerm(in, a) || (ASSEMBLY_IS_SYMMETRIC && a > b)) continue;
    JIT_UNROLL for (int x = 0; x < Q_x; x++) {
      r_sums[AssemblyKindOf(b) * ASSEMBLY_KINDS + AssemblyKindOf(a)] +=
          AssemblyFactor(out, 0, b == 1, x, i) * AssemblyFactor(in, 0, a == 1, x, j) *
          AssemblyEntry(s_memory, AssemblySlotTerm(out, b), AssemblySlotTerm(in, a), line / num_lines,
                        line % num_lines * Q_x + x);
    }
  }
  JIT_UNROLL for (int kinds = 0; kinds < ASSEMBLY_KINDS * ASSEMBLY_KINDS; kinds++) {
    const int b = kinds / ASSEMBLY_KINDS, a = kinds % ASSEMBLY_KINDS;

    if (AssemblyHasKinds(out, in, b, a)) s_memory[AssemblyXStart(out, in, b, a) + place] = r_sums[kinds];
  }
}

// Contracts along y with the functions `i` and `j`, from `s_x` on. `r_sums` is [side][z], where bit 1 of the side says
// that the output is differentiated along z, and bit 0 that the input is.
JIT_INLINE void AssemblyContractY(AssemblyBlock out, AssemblyBlock in, int i, int j, JIT_SHARED const CeedScalar *s_x,
                                  CeedScalar r_sums[4][MAX_LINE]) {
  const int Q_y = out.values[1].num_out, Q_z = out.values[2].num_out;
  const int line_stride = AssemblyTileLength(out) * AssemblyPartners(in, 0);

  JIT_UNROLL for (int side = 0; side < 4; side++) StartSums(Q_z, r_sums[side]);
  for (int y = 0; y < Q_y; y++) {
    JIT_UNROLL for (int kinds = 0; kinds < ASSEMBLY_KINDS * ASSEMBLY_KINDS; kinds++) {
      const int b = kinds / ASSEMBLY_KINDS, a = kinds % ASSEMBLY_KINDS;

      if (!AssemblyHasKinds(out, in, b, a)) continue;
      const CeedScalar factor = AssemblyFactor(out, 1, b == 1, y, i) * AssemblyFactor(in, 1, a == 1, y, j);

      JIT_UNROLL for (int z = 0; z < Q_z; z++) {
        r_sums[b / 2 * 2 + a / 2][z] += factor * s_x[AssemblyXStart(out, in, b, a) + (z * Q_y + y) * line_stride];
      }
    }
  }
}

// Contracts along z with input function `j`, and then with every output function. A side that no slot has is skipped.
JIT_INLINE void AssemblyContractZ(AssemblyBlock out, AssemblyBlock in, int j, CeedScalar r_sums[4][MAX_LINE],
                                  CeedScalar *r_entries) {
  StartSums(out.values[2].num_in, r_entries);
  JIT_UNROLL for (int side = 0; side < 2; side++) {
    CeedScalar r_line[MAX_LINE];

    if (side && !out.dz) continue;
    JIT_UNROLL for (int z = 0; z < out.values[2].num_out; z++) {
      r_line[z] = AssemblyFactor(in, 2, false, z, j) * r_sums[2 * side][z];
      if (in.dz && (side || !ASSEMBLY_IS_SYMMETRIC))
        r_line[z] += AssemblyFactor(in, 2, true, z, j) * r_sums[2 * side + 1][z];
    }
    AccumulateLine(LineMatrixTransposed(side ? out.slopes[2] : out.values[2]), r_line, r_entries);
  }
}

// The caller's nodes on the line along z that starts at product `place`, and their scales with their orientations.
JIT_INLINE void AssemblyFindNodes(AssemblyBlock block, Restriction r, int e, int place, int *r_nodes,
                                  CeedScalar *r_scales) {
  JIT_UNROLL for (int k = 0; k < block.values[2].num_in; k++) {
    const int product = place + k * block.values[0].num_in * block.values[1].num_in;

    r_nodes[k]  = block.nodes[product];
    r_scales[k] = block.scales[product] * RestrictionCoefficient(r, e, r_nodes[k], 0);
  }
}

// A task is [item][output y][output x][input y][input x], and writes the entries between two lines along z.
JIT_INLINE void AssemblyWriteLines(AssemblyArguments args, AssemblyBlock out, AssemblyBlock in, int first,
                                   unsigned task, JIT_SHARED const CeedScalar *s_memory) {
  const unsigned     tile = AssemblyTileLength(out), P_y = out.values[1].num_in;
  const unsigned     row_length = AssemblyPartners(in, 0), num_columns = row_length * AssemblyPartners(in, 1);
  const unsigned     column = task % num_columns, row = task / num_columns, number = row / tile / P_y;
  const int          i_x = first + row % tile, i_y = row / tile % P_y, place = i_y * out.values[0].num_in + i_x;
  const int          num_lines = out.values[1].num_out * out.values[2].num_out;
  const AssemblyItem item      = AssemblyItemOf(args, number);
  CeedScalar         r_sums[4][MAX_LINE], r_entries[MAX_LINE], r_out_scales[MAX_LINE], r_in_scales[MAX_LINE];
  int                r_out_nodes[MAX_LINE], r_in_nodes[MAX_LINE];

  if (!item.exists || i_x >= out.values[0].num_in) return;
  AssemblyFindNodes(out, args.out, item.e, place, r_out_nodes, r_out_scales);
  AssemblyFindNodes(in, args.in, item.e, ASSEMBLY_IS_MATRIX ? column : place, r_in_nodes, r_in_scales);
  AssemblyContractY(out, in, i_y, ASSEMBLY_IS_MATRIX ? column / row_length : i_y,
                    s_memory + (number * num_lines * tile + row % tile) * row_length + column % row_length, r_sums);
  JIT_UNROLL for (int j = 0; j < in.values[2].num_in; j++) {
    AssemblyContractZ(out, in, j, r_sums, r_entries);
    JIT_UNROLL for (int i = 0; i < out.values[2].num_in; i++) {
      if (ASSEMBLY_IS_MATRIX || i == j)
        AssemblyWrite(args, item, r_out_nodes[i], r_in_nodes[j], r_out_scales[i] * r_in_scales[j] * r_entries[i]);
    }
  }
}

JIT_INLINE void AssemblyWritePair(AssemblyArguments args, AssemblyBlock out, AssemblyBlock in,
                                  JIT_SHARED CeedScalar *s_memory) {
  const int num_tasks = ASSEMBLY_ITEMS * AssemblyTileLength(out) * out.values[1].num_in * AssemblyPartners(in, 0) *
                        AssemblyPartners(in, 1);

  JIT_ROLLED for (int first = 0; first < out.values[0].num_in; first += ASSEMBLY_OUT_TILE) {
    JIT_ROLLED for (int place = JIT_THREAD; place < AssemblyXLength(out, in); place += ASSEMBLY_THREADS)
        AssemblyContractX(out, in, first, place, s_memory);
    JIT_BARRIER();
    JIT_ROLLED for (int task = JIT_THREAD; task < num_tasks; task += ASSEMBLY_THREADS)
        AssemblyWriteLines(args, out, in, first, task, s_memory);
    JIT_BARRIER();
  }
}
