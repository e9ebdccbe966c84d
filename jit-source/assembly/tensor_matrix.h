// The sum-factorised matrix of an item: O(p^7) operations for its O(p^6) entries, each written once. A part has the
// entries whose nodes along x lie in a tile of ASSEMBLY_OUT_TILE by ASSEMBLY_IN_TILE. The batches, which are whole
// planes, fill shared memory with the contraction along x; then a thread does y and z for one choice of the other four
// indices. The generator also defines ASSEMBLY_OUT_INTERP0 and ASSEMBLY_OUT_GRAD0, the output group's transposed
// matrices.
//
// Where one batch has all points, the block may take its items in several *turns*, which share the memory for the
// contraction along x. That leaves room for the D of enough probes to keep every thread busy with a heavy QFunction.
#pragma once

#define MAX_LINE (ASSEMBLY_Q > ASSEMBLY_OUT_P ? ASSEMBLY_Q : ASSEMBLY_OUT_P)
#include "jit-source/assembly/tensor.h"
#include "jit-source/common/contract.h"

#define ASSEMBLY_NUM_SUMS 1
#define ASSEMBLY_TILE (ASSEMBLY_OUT_TILE * ASSEMBLY_IN_TILE)
#define ASSEMBLY_IN_TILES ((ASSEMBLY_IN_P + ASSEMBLY_IN_TILE - 1) / ASSEMBLY_IN_TILE)
#define ASSEMBLY_BATCH_LINES (ASSEMBLY_BATCH / ASSEMBLY_Q)
#define ASSEMBLY_LINES (ASSEMBLY_PLANES * ASSEMBLY_Q)
#define ASSEMBLY_TURN_ITEMS (ASSEMBLY_ITEMS / ASSEMBLY_TURNS)
#define ASSEMBLY_X_STRIDE \
  (ASSEMBLY_TURN_ITEMS * ASSEMBLY_LINES * ASSEMBLY_TILE)  // A term is [item][z][y][output node][input node].

// The nodes along x of a place in the block's tile, which may overhang.
JIT_INLINE int AssemblyOutNode(int i) { return JIT_BLOCK % ASSEMBLY_PARTS / ASSEMBLY_IN_TILES * ASSEMBLY_OUT_TILE + i; }
JIT_INLINE int AssemblyInNode(int j) { return JIT_BLOCK % ASSEMBLY_PARTS % ASSEMBLY_IN_TILES * ASSEMBLY_IN_TILE + j; }

JIT_INLINE void AssemblyBegin(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  AssemblyBeginTensor(args, s_memory);
}

JIT_INLINE void AssemblyContractBatch(int batch, int turn, JIT_SHARED CeedScalar *s_memory) {
  for (int task = JIT_THREAD; task < ASSEMBLY_TURN_ITEMS * ASSEMBLY_BATCH_LINES * ASSEMBLY_TILE;
       task += ASSEMBLY_THREADS) {
    const int tile_entry = task % ASSEMBLY_TILE, line = task / ASSEMBLY_TILE % ASSEMBLY_BATCH_LINES,
              item = task / (ASSEMBLY_TILE * ASSEMBLY_BATCH_LINES);
    const int i = AssemblyOutNode(tile_entry / ASSEMBLY_IN_TILE), j = AssemblyInNode(tile_entry % ASSEMBLY_IN_TILE);
    const int place = (item * ASSEMBLY_LINES + batch * ASSEMBLY_BATCH_LINES + line) * ASSEMBLY_TILE + tile_entry;

    if (i < ASSEMBLY_OUT_P && j < ASSEMBLY_IN_P)
      AssemblyContractX(s_memory, turn * ASSEMBLY_TURN_ITEMS + item, line, i, j, place, ASSEMBLY_X_STRIDE);
  }
  JIT_BARRIER();
}

// Writes the entries between two lines along z, which start at the nodes `i` and `j`. `r_kinds` is [z][kind].
JIT_INLINE void AssemblyWriteLines(AssemblyArguments args, AssemblyItem item, int i, int j,
                                   JIT_SHARED const CeedScalar *s_memory, const CeedScalar *r_kinds) {
  const LineMatrix interp = ASSEMBLY_OUT_INTERP0, grad = ASSEMBLY_OUT_GRAD0;

  for (int column = 0; column < ASSEMBLY_IN_P; column++) {
    CeedScalar r_lines[2][MAX_LINE];

    JIT_UNROLL for (int z = 0; z < ASSEMBLY_PLANES; z++) {
      const AssemblyFactors r_factors = AssemblyFactorsAt(s_memory, z, 0, column);

      JIT_UNROLL for (int side = 0; side < 2; side++) {
        r_lines[side][z] = r_factors.in[0] * r_kinds[4 * z + 2 * side];
        if (AssemblyHasKind(2 * side + 1)) r_lines[side][z] += r_factors.in[1] * r_kinds[4 * z + 2 * side + 1];
      }
    }
    if (AssemblyHasKind(2)) ContractLinePair(interp, r_lines[0], grad, r_lines[1], r_lines[0]);
    else ContractLine(interp, r_lines[0], r_lines[0]);
    JIT_UNROLL for (int row = 0; row < ASSEMBLY_OUT_P; row++) {
      AssemblyWriteSigned(args, item, i + row * ASSEMBLY_OUT_P * ASSEMBLY_OUT_P,
                          j + column * ASSEMBLY_IN_P * ASSEMBLY_IN_P, r_lines[0][row]);
    }
  }
}

// Tasks are in the order of their entries in memory.
JIT_INLINE void AssemblyWriteItems(AssemblyArguments args, int turn, JIT_SHARED const CeedScalar *s_memory) {
  for (int task = JIT_THREAD; task < ASSEMBLY_TURN_ITEMS * ASSEMBLY_OUT_P * ASSEMBLY_IN_P * ASSEMBLY_TILE;
       task += ASSEMBLY_THREADS) {
    const int columns = task % (ASSEMBLY_IN_P * ASSEMBLY_IN_TILE), rows = task / (ASSEMBLY_IN_P * ASSEMBLY_IN_TILE);
    const int j_x = columns % ASSEMBLY_IN_TILE, j_y = columns / ASSEMBLY_IN_TILE;
    const int i_x = rows % ASSEMBLY_OUT_TILE, i_y = rows / ASSEMBLY_OUT_TILE % ASSEMBLY_OUT_P,
              turn_item  = rows / (ASSEMBLY_OUT_TILE * ASSEMBLY_OUT_P);
    const int          i = i_y * ASSEMBLY_OUT_P + AssemblyOutNode(i_x), j = j_y * ASSEMBLY_IN_P + AssemblyInNode(j_x);
    const AssemblyItem item = AssemblyItemOf(args, turn * ASSEMBLY_TURN_ITEMS + turn_item);
    CeedScalar         r_kinds[4 * ASSEMBLY_PLANES];

    if (!item.exists || AssemblyOutNode(i_x) >= ASSEMBLY_OUT_P || AssemblyInNode(j_x) >= ASSEMBLY_IN_P) continue;
    JIT_UNROLL for (int k = 0; k < 4 * ASSEMBLY_PLANES; k++) r_kinds[k] = 0;
    for (int y = 0; y < ASSEMBLY_Q; y++) {
      const AssemblyFactors r_factors = AssemblyFactorsAt(s_memory, y, i_y, j_y);

      JIT_UNROLL for (int z = 0; z < ASSEMBLY_PLANES; z++) {
        const int place =
            (turn_item * ASSEMBLY_LINES + z * ASSEMBLY_Q + y) * ASSEMBLY_TILE + i_x * ASSEMBLY_IN_TILE + j_x;

        AssemblyAddY(s_memory, r_factors, place, ASSEMBLY_X_STRIDE, r_kinds + 4 * z);
      }
    }
    if (ASSEMBLY_DIM == 3) AssemblyWriteLines(args, item, i, j, s_memory, r_kinds);
    else AssemblyWriteSigned(args, item, i, j, r_kinds[0]);
  }
}

JIT_INLINE void AssemblyAccumulate(AssemblyArguments args, int batch, JIT_SHARED CeedScalar *s_memory,
                                   CeedScalar *r_sums) {
  AssemblyContractBatch(batch, 0, s_memory);
}

JIT_INLINE void AssemblyFinish(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, const CeedScalar *r_sums) {
  JIT_ROLLED for (int turn = 0; turn < ASSEMBLY_TURNS; turn++) {
    if (turn) {
      JIT_BARRIER();
      AssemblyContractBatch(0, turn, s_memory);
    }
    AssemblyWriteItems(args, turn, s_memory);
  }
}
