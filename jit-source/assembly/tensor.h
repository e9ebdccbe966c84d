// What the two sum-factorised assembly methods share. Along each axis, a term's factor is the product of an output and
// an input 1D function, each differentiated if the term's direction is that axis. So an entry of B^T D B is a tensor
// contraction of D, which can be done an axis at a time. Two dimensions are three with a single plane.
#pragma once

#include "jit-source/assembly/assembly.h"

#define ASSEMBLY_PLANES (ASSEMBLY_DIM == 3 ? ASSEMBLY_Q : 1)

// Shared memory holds D, then the 1D matrices of both groups, then the terms after their contraction along x.
#define ASSEMBLY_IN_MATRIX (ASSEMBLY_Q * ASSEMBLY_IN_P)
#define ASSEMBLY_OUT_MATRIX (ASSEMBLY_Q * ASSEMBLY_OUT_P)
#define ASSEMBLY_OUT_START ASSEMBLY_D_LENGTH
#define ASSEMBLY_IN_START (ASSEMBLY_OUT_START + (ASSEMBLY_IS_SYMMETRIC ? 0 : 2 * ASSEMBLY_OUT_MATRIX))
#define ASSEMBLY_X_START (ASSEMBLY_IN_START + 2 * ASSEMBLY_IN_MATRIX)

JIT_INLINE int AssemblyOutDifferentiates(int b, int axis) { return b - ASSEMBLY_OUT_VALUES == axis; }
JIT_INLINE int AssemblyInDifferentiates(int a, int axis) { return a - ASSEMBLY_IN_VALUES == axis; }

// After x, a side's value and its derivative along x have the same factors, so their terms merge. A merged term goes by
// the derivative's direction.
#define ASSEMBLY_OUT_MERGES (ASSEMBLY_OUT_VALUES && ASSEMBLY_OUT_DIRECTIONS > 1)
#define ASSEMBLY_IN_MERGES (ASSEMBLY_IN_VALUES && ASSEMBLY_IN_DIRECTIONS > 1)
#define ASSEMBLY_MERGED_TERMS (AssemblyMergedTerm(ASSEMBLY_OUT_DIRECTIONS - 1, ASSEMBLY_IN_DIRECTIONS - 1) + 1)

JIT_INLINE int AssemblyMergedTerm(int b, int a) {
  const int row = b - (b && ASSEMBLY_OUT_MERGES), column = a - (a && ASSEMBLY_IN_MERGES);

  return ASSEMBLY_IS_SYMMETRIC ? AssemblyTerm(row, column)
                               : row * (ASSEMBLY_IN_DIRECTIONS - ASSEMBLY_IN_MERGES) + column;
}

// The value and the derivative of a 1D function at a point, for each side. The compiler drops what no term uses.
typedef struct {
  CeedScalar out[2], in[2];
} AssemblyFactors;

JIT_INLINE AssemblyFactors AssemblyFactorsAt(JIT_SHARED const CeedScalar *s_memory, int q, int i, int j) {
  AssemblyFactors r_factors;

  JIT_UNROLL for (int k = 0; k < 2; k++) {
    r_factors.out[k] = s_memory[ASSEMBLY_OUT_START + k * ASSEMBLY_OUT_MATRIX + q * ASSEMBLY_OUT_P + i];
    r_factors.in[k]  = s_memory[ASSEMBLY_IN_START + k * ASSEMBLY_IN_MATRIX + q * ASSEMBLY_IN_P + j];
  }
  return r_factors;
}

JIT_INLINE CeedScalar AssemblyFactor(AssemblyFactors r_factors, int b, int a, int axis) {
  return r_factors.out[AssemblyOutDifferentiates(b, axis)] * r_factors.in[AssemblyInDifferentiates(a, axis)];
}

// After x and y, terms differ only in which sides they differentiate along z: there are four kinds.
JIT_INLINE int AssemblyKind(int b, int a) {
  return 2 * AssemblyOutDifferentiates(b, 2) + AssemblyInDifferentiates(a, 2);
}

JIT_INLINE bool AssemblyHasKind(int kind) {
  bool has_kind = false;

  ASSEMBLY_FOR_EACH_TERM(b, a) has_kind |= AssemblyKind(b, a) == kind;
  return has_kind;
}

JIT_INLINE void AssemblyShareMatrices(JitShapes shapes, int size, JIT_SHARED CeedScalar *s_matrices) {
  for (int k = JIT_THREAD; k < size; k += ASSEMBLY_THREADS) {
    s_matrices[k]        = shapes.values[k];
    s_matrices[size + k] = shapes.derivatives[k];
  }
}

// The barrier after the first probes also covers these stores.
JIT_INLINE void AssemblyBeginTensor(AssemblyArguments args, JIT_SHARED CeedScalar *s_memory) {
  if (!ASSEMBLY_IS_SYMMETRIC)
    AssemblyShareMatrices(args.out_shapes, ASSEMBLY_OUT_MATRIX, s_memory + ASSEMBLY_OUT_START);
  AssemblyShareMatrices(args.in_shapes, ASSEMBLY_IN_MATRIX, s_memory + ASSEMBLY_IN_START);
}

// Contracts one line of the batch with the x functions (i, j), and stores the merged terms `stride` apart from `place`
// on.
JIT_INLINE void AssemblyContractX(JIT_SHARED CeedScalar *s_memory, int item, int line, int i, int j, int place,
                                  int stride) {
  CeedScalar r_terms[ASSEMBLY_TERMS];

  JIT_UNROLL for (int t = 0; t < ASSEMBLY_TERMS; t++) r_terms[t] = 0;
  JIT_UNROLL for (int x = 0; x < ASSEMBLY_Q; x++) {
    const AssemblyFactors r_factors = AssemblyFactorsAt(s_memory, x, i, j);

    ASSEMBLY_FOR_EACH_TERM(b, a) {
      r_terms[AssemblyMergedTerm(b, a)] += AssemblyFactor(r_factors, b, a, 0) *
                                           s_memory[AssemblyDIndex(AssemblyTerm(b, a), item, line * ASSEMBLY_Q + x)];
    }
  }
  JIT_UNROLL for (int t = 0; t < ASSEMBLY_MERGED_TERMS; t++) s_memory[ASSEMBLY_X_START + t * stride + place] =
      r_terms[t];
}

// Adds one point's part of the contraction along y to the four kinds, from terms that AssemblyContractX stored.
JIT_INLINE void AssemblyAddY(JIT_SHARED const CeedScalar *s_memory, AssemblyFactors r_factors, int place, int stride,
                             CeedScalar *r_kinds) {
  ASSEMBLY_FOR_EACH_TERM(b, a) {
    if (b < ASSEMBLY_OUT_MERGES || a < ASSEMBLY_IN_MERGES) continue;
    r_kinds[AssemblyKind(b, a)] +=
        AssemblyFactor(r_factors, b, a, 1) * s_memory[ASSEMBLY_X_START + AssemblyMergedTerm(b, a) * stride + place];
  }
}

// Writes an entry with its orientations. The tensor methods take only orientations that are signs.
JIT_INLINE void AssemblyWriteSigned(AssemblyArguments args, AssemblyItem item, int i, int j, CeedScalar value) {
  AssemblyWrite(args, item, i, j,
                RestrictionCoefficient(args.out, item.e, i, 0) * RestrictionCoefficient(args.in, item.e, j, 0) * value);
}
