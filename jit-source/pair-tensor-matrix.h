// The sum-factorised matrix of an item: O(p^7) operations for its O(p^6) entries, each written once. A part has the
// entries whose nodes along x lie in a tile of PAIR_OUT_TILE by PAIR_IN_TILE. The batches, which are whole planes,
// fill shared memory with the contraction along x; then a thread does y and z for one choice of the other four indices.
// The generator also defines PAIR_OUT_INTERP0 and PAIR_OUT_GRAD0, the output group's transposed matrices.
#pragma once

#define MAX_LINE (PAIR_Q > PAIR_OUT_P ? PAIR_Q : PAIR_OUT_P)
#include "jit-source/contract.h"
#include "jit-source/pair-tensor.h"

#define PAIR_NUM_SUMS 1
#define PAIR_TILE (PAIR_OUT_TILE * PAIR_IN_TILE)
#define PAIR_IN_TILES ((PAIR_IN_P + PAIR_IN_TILE - 1) / PAIR_IN_TILE)
#define PAIR_BATCH_LINES (PAIR_BATCH / PAIR_Q)
#define PAIR_LINES (PAIR_PLANES * PAIR_Q)
#define PAIR_X_STRIDE (PAIR_ITEMS * PAIR_LINES * PAIR_TILE)  // A term is [item][z][y][output node][input node].

// The nodes along x of a place in the block's tile, which may overhang.
JIT_INLINE int PairOutNode(int i) { return JIT_BLOCK % PAIR_PARTS / PAIR_IN_TILES * PAIR_OUT_TILE + i; }
JIT_INLINE int PairInNode(int j) { return JIT_BLOCK % PAIR_PARTS % PAIR_IN_TILES * PAIR_IN_TILE + j; }

JIT_INLINE void PairBegin(PairArguments pair, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  PairBeginTensor(pair, s_memory);
}

JIT_INLINE void PairAccumulate(PairArguments pair, int batch, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  for (int task = JIT_THREAD; task < PAIR_ITEMS * PAIR_BATCH_LINES * PAIR_TILE; task += PAIR_THREADS) {
    const int spot = task % PAIR_TILE, line = task / PAIR_TILE % PAIR_BATCH_LINES,
              item = task / (PAIR_TILE * PAIR_BATCH_LINES);
    const int i = PairOutNode(spot / PAIR_IN_TILE), j = PairInNode(spot % PAIR_IN_TILE);
    const int place = (item * PAIR_LINES + batch * PAIR_BATCH_LINES + line) * PAIR_TILE + spot;

    if (i < PAIR_OUT_P && j < PAIR_IN_P) PairContractX(s_memory, item, line, i, j, place, PAIR_X_STRIDE);
  }
  JIT_BARRIER();
}

// Writes the entries between two lines along z, which start at the nodes `i` and `j`. `r_kinds` is [z][kind].
JIT_INLINE void PairWriteLines(PairArguments pair, PairItem item, int i, int j, JIT_SHARED const CeedScalar *s_memory,
                               const CeedScalar *r_kinds) {
  const LineMatrix interp = PAIR_OUT_INTERP0, grad = PAIR_OUT_GRAD0;

  for (int column = 0; column < PAIR_IN_P; column++) {
    CeedScalar r_lines[2][MAX_LINE];

    JIT_UNROLL for (int z = 0; z < PAIR_PLANES; z++) {
      const PairFactors r_factors = PairFactorsAt(s_memory, z, 0, column);

      JIT_UNROLL for (int side = 0; side < 2; side++) {
        r_lines[side][z] = r_factors.in[0] * r_kinds[4 * z + 2 * side];
        if (PairHasKind(2 * side + 1)) r_lines[side][z] += r_factors.in[1] * r_kinds[4 * z + 2 * side + 1];
      }
    }
    if (PairHasKind(2)) ContractLinePair(interp, r_lines[0], grad, r_lines[1], r_lines[0]);
    else ContractLine(interp, r_lines[0], r_lines[0]);
    JIT_UNROLL for (int row = 0; row < PAIR_OUT_P; row++) {
      PairWriteSigned(pair, item, i + row * PAIR_OUT_P * PAIR_OUT_P, j + column * PAIR_IN_P * PAIR_IN_P,
                      r_lines[0][row]);
    }
  }
}

// Tasks are in the order of their entries in memory.
JIT_INLINE void PairFinish(PairArguments pair, JIT_SHARED CeedScalar *s_memory, const CeedScalar *r_sums) {
  for (int task = JIT_THREAD; task < PAIR_ITEMS * PAIR_OUT_P * PAIR_IN_P * PAIR_TILE; task += PAIR_THREADS) {
    const int columns = task % (PAIR_IN_P * PAIR_IN_TILE), rows = task / (PAIR_IN_P * PAIR_IN_TILE);
    const int j_x = columns % PAIR_IN_TILE, j_y = columns / PAIR_IN_TILE;
    const int i_x = rows % PAIR_OUT_TILE, i_y = rows / PAIR_OUT_TILE % PAIR_OUT_P,
              in_block = rows / (PAIR_OUT_TILE * PAIR_OUT_P);
    const int      i = i_y * PAIR_OUT_P + PairOutNode(i_x), j = j_y * PAIR_IN_P + PairInNode(j_x);
    const PairItem item = PairItemOf(pair, in_block);
    CeedScalar     r_kinds[4 * PAIR_PLANES];

    if (!item.exists || PairOutNode(i_x) >= PAIR_OUT_P || PairInNode(j_x) >= PAIR_IN_P) continue;
    JIT_UNROLL for (int k = 0; k < 4 * PAIR_PLANES; k++) r_kinds[k] = 0;
    for (int y = 0; y < PAIR_Q; y++) {
      const PairFactors r_factors = PairFactorsAt(s_memory, y, i_y, j_y);

      JIT_UNROLL for (int z = 0; z < PAIR_PLANES; z++) {
        const int place = (in_block * PAIR_LINES + z * PAIR_Q + y) * PAIR_TILE + i_x * PAIR_IN_TILE + j_x;

        PairAddY(s_memory, r_factors, place, PAIR_X_STRIDE, r_kinds + 4 * z);
      }
    }
    if (PAIR_DIM == 3) PairWriteLines(pair, item, i, j, s_memory, r_kinds);
    else PairWriteSigned(pair, item, i, j, r_kinds[0]);
  }
}
