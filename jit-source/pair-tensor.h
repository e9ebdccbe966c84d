// What the two sum-factorised schedules share. Along each axis, a term's factor is the product of an output and an
// input 1D function, each differentiated if the term's direction is that axis. So an entry of B^T D B is a tensor
// contraction of D, which can be done an axis at a time. Two dimensions are three with a single plane.
#pragma once

#include "jit-source/pair.h"

#define PAIR_PLANES (PAIR_DIM == 3 ? PAIR_Q : 1)

// Shared memory holds D, then the 1D matrices of both groups, then the terms after their contraction along x.
#define PAIR_IN_MATRIX (PAIR_Q * PAIR_IN_P)
#define PAIR_OUT_MATRIX (PAIR_Q * PAIR_OUT_P)
#define PAIR_OUT_START PAIR_D_LENGTH
#define PAIR_IN_START (PAIR_OUT_START + (PAIR_IS_SYMMETRIC ? 0 : 2 * PAIR_OUT_MATRIX))
#define PAIR_X_START (PAIR_IN_START + 2 * PAIR_IN_MATRIX)

JIT_INLINE int PairOutDifferentiates(int b, int axis) { return b - PAIR_OUT_VALUES == axis; }
JIT_INLINE int PairInDifferentiates(int a, int axis) { return a - PAIR_IN_VALUES == axis; }

// The value and the derivative of a 1D function at a point, for each side. The compiler drops what no term uses.
typedef struct {
  CeedScalar out[2], in[2];
} PairFactors;

JIT_INLINE PairFactors PairFactorsAt(JIT_SHARED const CeedScalar *s_memory, int q, int i, int j) {
  PairFactors r_factors;

  JIT_UNROLL for (int k = 0; k < 2; k++) {
    r_factors.out[k] = s_memory[PAIR_OUT_START + k * PAIR_OUT_MATRIX + q * PAIR_OUT_P + i];
    r_factors.in[k]  = s_memory[PAIR_IN_START + k * PAIR_IN_MATRIX + q * PAIR_IN_P + j];
  }
  return r_factors;
}

JIT_INLINE CeedScalar PairFactor(PairFactors r_factors, int b, int a, int axis) {
  return r_factors.out[PairOutDifferentiates(b, axis)] * r_factors.in[PairInDifferentiates(a, axis)];
}

// After x and y, terms differ only in which sides they differentiate along z: there are four kinds.
JIT_INLINE int PairKind(int b, int a) { return 2 * PairOutDifferentiates(b, 2) + PairInDifferentiates(a, 2); }

JIT_INLINE bool PairHasKind(int kind) {
  bool has_kind = false;

  PAIR_FOR_EACH_TERM(b, a) has_kind |= PairKind(b, a) == kind;
  return has_kind;
}

JIT_INLINE void PairShareMatrices(JitShapes shapes, int size, JIT_SHARED CeedScalar *s_matrices) {
  for (int k = JIT_THREAD; k < size; k += PAIR_THREADS) {
    s_matrices[k]        = shapes.values[k];
    s_matrices[size + k] = shapes.derivatives[k];
  }
}

// The barrier after the first probes also covers these stores.
JIT_INLINE void PairBeginTensor(PairArguments pair, JIT_SHARED CeedScalar *s_memory) {
  if (!PAIR_IS_SYMMETRIC) PairShareMatrices(pair.out_shapes, PAIR_OUT_MATRIX, s_memory + PAIR_OUT_START);
  PairShareMatrices(pair.in_shapes, PAIR_IN_MATRIX, s_memory + PAIR_IN_START);
}

// Contracts one line of the batch with the x functions (i, j), and stores the terms `stride` apart from `place` on.
JIT_INLINE void PairContractX(JIT_SHARED CeedScalar *s_memory, int item, int line, int i, int j, int place,
                              int stride) {
  CeedScalar r_terms[PAIR_TERMS];

  JIT_UNROLL for (int t = 0; t < PAIR_TERMS; t++) r_terms[t] = 0;
  JIT_UNROLL for (int x = 0; x < PAIR_Q; x++) {
    const PairFactors r_factors = PairFactorsAt(s_memory, x, i, j);

    PAIR_FOR_EACH_TERM(b, a) {
      r_terms[PairTerm(b, a)] +=
          PairFactor(r_factors, b, a, 0) * s_memory[PairDIndex(PairTerm(b, a), item, line * PAIR_Q + x)];
    }
  }
  JIT_UNROLL for (int t = 0; t < PAIR_TERMS; t++) s_memory[PAIR_X_START + t * stride + place] = r_terms[t];
}

// Adds one point's share of the contraction along y to the four kinds, from terms that PairContractX stored.
JIT_INLINE void PairAddY(JIT_SHARED const CeedScalar *s_memory, PairFactors r_factors, int place, int stride,
                         CeedScalar *r_kinds) {
  PAIR_FOR_EACH_TERM(b, a) {
    r_kinds[PairKind(b, a)] +=
        PairFactor(r_factors, b, a, 1) * s_memory[PAIR_X_START + PairTerm(b, a) * stride + place];
  }
}

// These schedules take only orientations that are signs.
JIT_INLINE void PairWriteSigned(PairArguments pair, PairItem item, int i, int j, CeedScalar value) {
  PairWrite(pair, item, i, j,
            RestrictionCoefficient(pair.out, item.e, i, 0) * RestrictionCoefficient(pair.in, item.e, j, 0) * value);
}
