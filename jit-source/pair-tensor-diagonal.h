// The sum-factorised diagonal of an item. A batch is one plane of points, so shared memory grows only with the square
// of the degree. A thread owns the nodes of one line along z, and adds each plane's share to them.
#pragma once

#include "jit-source/pair-tensor.h"

#define PAIR_P PAIR_IN_P
#define PAIR_NUM_SUMS (PAIR_DIM == 3 ? PAIR_P : 1)
#define PAIR_X_STRIDE (PAIR_ITEMS * PAIR_Q * PAIR_P)  // A term is [item][y][node along x].

JIT_INLINE void PairBegin(PairArguments pair, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  PairBeginTensor(pair, s_memory);
  JIT_UNROLL for (int k = 0; k < PAIR_NUM_SUMS; k++) r_sums[k] = 0;
}

// The next plane's probes write only D, and their barrier comes before the terms are overwritten.
JIT_INLINE void PairAccumulate(PairArguments pair, int z, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  const int  i = JIT_THREAD % PAIR_P, j = JIT_THREAD / PAIR_P % PAIR_P, item = JIT_THREAD / (PAIR_P * PAIR_P);
  CeedScalar r_kinds[4] = {0, 0, 0, 0};

  for (int place = JIT_THREAD; place < PAIR_X_STRIDE; place += PAIR_THREADS) {
    const int node = place % PAIR_P, line = place / PAIR_P;

    PairContractX(s_memory, line / PAIR_Q, line % PAIR_Q, node, node, place, PAIR_X_STRIDE);
  }
  JIT_BARRIER();
  if (item >= PAIR_ITEMS) return;
  JIT_UNROLL for (int y = 0; y < PAIR_Q; y++) {
    PairAddY(s_memory, PairFactorsAt(s_memory, y, j, j), (item * PAIR_Q + y) * PAIR_P + i, PAIR_X_STRIDE, r_kinds);
  }
  if (PAIR_DIM < 3) {
    r_sums[0] = r_kinds[0];
    return;
  }
  JIT_UNROLL for (int k = 0; k < PAIR_NUM_SUMS; k++) {
    const PairFactors r_factors = PairFactorsAt(s_memory, z, k, k);

    JIT_UNROLL for (int kind = 0; kind < 4; kind++) {
      if (PairHasKind(kind)) r_sums[k] += r_factors.out[kind / 2] * r_factors.in[kind % 2] * r_kinds[kind];
    }
  }
}

JIT_INLINE void PairFinish(PairArguments pair, JIT_SHARED CeedScalar *s_memory, const CeedScalar *r_sums) {
  const PairItem item = PairItemOf(pair, JIT_THREAD / (PAIR_P * PAIR_P));

  JIT_UNROLL for (int k = 0; k < PAIR_NUM_SUMS; k++) {
    const int node = k * PAIR_P * PAIR_P + JIT_THREAD % (PAIR_P * PAIR_P);

    if (item.exists) PairWriteSigned(pair, item, node, node, r_sums[k]);
  }
}
