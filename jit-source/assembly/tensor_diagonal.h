// The sum-factorised diagonal of an item. A batch is one plane of points, so shared memory grows only with the square
// of the degree. A thread owns the nodes of a line along z in each round, and adds each plane's contribution to them.
#pragma once

#include "jit-source/assembly/tensor.h"

#define ASSEMBLY_P ASSEMBLY_IN_P
#define ASSEMBLY_LINE (ASSEMBLY_DIM == 3 ? ASSEMBLY_P : 1)
#define ASSEMBLY_ROUNDS ((ASSEMBLY_ITEMS * ASSEMBLY_P * ASSEMBLY_P + ASSEMBLY_THREADS - 1) / ASSEMBLY_THREADS)
#define ASSEMBLY_NUM_SUMS (ASSEMBLY_ROUNDS * ASSEMBLY_LINE)
#define ASSEMBLY_X_STRIDE (ASSEMBLY_ITEMS * ASSEMBLY_Q * ASSEMBLY_P)  // A term is [item][y][node along x].

JIT_INLINE void AssemblyBegin(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  AssemblyBeginTensor(args, s_memory);
  JIT_UNROLL for (int k = 0; k < ASSEMBLY_NUM_SUMS; k++) r_sums[k] = 0;
}

// Adds plane `z` to the nodes of one line along z. The lines are numbered item by item.
JIT_INLINE void AssemblyAddPlane(JIT_SHARED const CeedScalar *s_memory, int z, int line, CeedScalar *r_line) {
  const int  i = line % ASSEMBLY_P, j = line / ASSEMBLY_P % ASSEMBLY_P, item = line / (ASSEMBLY_P * ASSEMBLY_P);
  CeedScalar r_kinds[4] = {0, 0, 0, 0};

  if (item >= ASSEMBLY_ITEMS) return;
  JIT_UNROLL for (int y = 0; y < ASSEMBLY_Q; y++) {
    AssemblyAddY(s_memory, AssemblyFactorsAt(s_memory, y, j, j), (item * ASSEMBLY_Q + y) * ASSEMBLY_P + i,
                 ASSEMBLY_X_STRIDE, r_kinds);
  }
  if (ASSEMBLY_DIM < 3) {
    r_line[0] = r_kinds[0];
    return;
  }
  JIT_UNROLL for (int k = 0; k < ASSEMBLY_LINE; k++) {
    const AssemblyFactors r_factors = AssemblyFactorsAt(s_memory, z, k, k);

    JIT_UNROLL for (int kind = 0; kind < 4; kind++) {
      if (AssemblyHasKind(kind)) r_line[k] += r_factors.out[kind / 2] * r_factors.in[kind % 2] * r_kinds[kind];
    }
  }
}

// The next plane's probes write only D, and their barrier comes before the terms are overwritten.
JIT_INLINE void AssemblyAccumulate(AssemblyArguments args, int z, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  for (int place = JIT_THREAD; place < ASSEMBLY_X_STRIDE; place += ASSEMBLY_THREADS) {
    const int node = place % ASSEMBLY_P, line = place / ASSEMBLY_P;

    AssemblyContractX(s_memory, line / ASSEMBLY_Q, line % ASSEMBLY_Q, node, node, place, ASSEMBLY_X_STRIDE);
  }
  JIT_BARRIER();
  JIT_UNROLL for (int round = 0; round < ASSEMBLY_ROUNDS; round++) {
    AssemblyAddPlane(s_memory, z, round * ASSEMBLY_THREADS + JIT_THREAD, r_sums + round * ASSEMBLY_LINE);
  }
}

JIT_INLINE void AssemblyFinish(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, const CeedScalar *r_sums) {
  JIT_UNROLL for (int round = 0; round < ASSEMBLY_ROUNDS; round++) {
    const int          line = round * ASSEMBLY_THREADS + JIT_THREAD;
    const AssemblyItem item = AssemblyItemOf(args, line / (ASSEMBLY_P * ASSEMBLY_P));

    JIT_UNROLL for (int k = 0; k < ASSEMBLY_LINE; k++) {
      const int node = k * ASSEMBLY_P * ASSEMBLY_P + line % (ASSEMBLY_P * ASSEMBLY_P);

      if (item.exists) AssemblyWriteSigned(args, item, node, node, r_sums[round * ASSEMBLY_LINE + k]);
    }
  }
}
