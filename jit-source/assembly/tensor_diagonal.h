// The sum-factorised diagonal of an item. A batch is one plane of points, so shared memory grows only with the square
// of the degree. A thread owns the nodes of one line along z, and adds each plane's contribution to them.
#pragma once

#include "jit-source/assembly/tensor.h"

#define ASSEMBLY_P ASSEMBLY_IN_P
#define ASSEMBLY_NUM_SUMS (ASSEMBLY_DIM == 3 ? ASSEMBLY_P : 1)
#define ASSEMBLY_X_STRIDE (ASSEMBLY_ITEMS * ASSEMBLY_Q * ASSEMBLY_P)  // A term is [item][y][node along x].

JIT_INLINE void AssemblyBegin(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  AssemblyBeginTensor(args, s_memory);
  JIT_UNROLL for (int k = 0; k < ASSEMBLY_NUM_SUMS; k++) r_sums[k] = 0;
}

// The next plane's probes write only D, and their barrier comes before the terms are overwritten.
JIT_INLINE void AssemblyAccumulate(AssemblyArguments args, int z, JIT_SHARED CeedScalar *s_memory, CeedScalar *r_sums) {
  const int i = JIT_THREAD % ASSEMBLY_P, j = JIT_THREAD / ASSEMBLY_P % ASSEMBLY_P,
            item        = JIT_THREAD / (ASSEMBLY_P * ASSEMBLY_P);
  CeedScalar r_kinds[4] = {0, 0, 0, 0};

  for (int place = JIT_THREAD; place < ASSEMBLY_X_STRIDE; place += ASSEMBLY_THREADS) {
    const int node = place % ASSEMBLY_P, line = place / ASSEMBLY_P;

    AssemblyContractX(s_memory, line / ASSEMBLY_Q, line % ASSEMBLY_Q, node, node, place, ASSEMBLY_X_STRIDE);
  }
  JIT_BARRIER();
  if (item >= ASSEMBLY_ITEMS) return;
  JIT_UNROLL for (int y = 0; y < ASSEMBLY_Q; y++) {
    AssemblyAddY(s_memory, AssemblyFactorsAt(s_memory, y, j, j), (item * ASSEMBLY_Q + y) * ASSEMBLY_P + i,
                 ASSEMBLY_X_STRIDE, r_kinds);
  }
  if (ASSEMBLY_DIM < 3) {
    r_sums[0] = r_kinds[0];
    return;
  }
  JIT_UNROLL for (int k = 0; k < ASSEMBLY_NUM_SUMS; k++) {
    const AssemblyFactors r_factors = AssemblyFactorsAt(s_memory, z, k, k);

    JIT_UNROLL for (int kind = 0; kind < 4; kind++) {
      if (AssemblyHasKind(kind)) r_sums[k] += r_factors.out[kind / 2] * r_factors.in[kind % 2] * r_kinds[kind];
    }
  }
}

JIT_INLINE void AssemblyFinish(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory, const CeedScalar *r_sums) {
  const AssemblyItem item = AssemblyItemOf(args, JIT_THREAD / (ASSEMBLY_P * ASSEMBLY_P));

  JIT_UNROLL for (int k = 0; k < ASSEMBLY_NUM_SUMS; k++) {
    const int node = k * ASSEMBLY_P * ASSEMBLY_P + JIT_THREAD % (ASSEMBLY_P * ASSEMBLY_P);

    if (item.exists) AssemblyWriteSigned(args, item, node, node, r_sums[k]);
  }
}
