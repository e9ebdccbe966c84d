// The transposed restriction as a gather from a stored E-vector, so that each entry is summed in one fixed order.
#pragma once

#include "jit-source/fused/scatter.h"

// Row i is the node of the L-vector that starts at entry indices[i], or else at i * step. The same node is
// terms[starts[i]] up to terms[starts[i + 1]] of the mesh's elements, counted straight through.
typedef struct {
  bool                       is_interlaced, has_indices;
  int                        step;
  JitSize                    num_rows;
  JIT_GLOBAL const unsigned *starts, *terms;
  JIT_GLOBAL const JitSize  *indices;
} TransposeCsr;

// Each term costs two dependent loads, so several are fetched at once.
enum { TERMS_IN_FLIGHT = 4 };

JIT_INLINE CeedScalar ReadTerm(Restriction r, Restriction layout, JIT_GLOBAL const CeedScalar *e_vector, unsigned term,
                               int c) {
  const int                    e = term / r.elem_size, n = term % r.elem_size;
  JIT_GLOBAL const CeedScalar *at    = e_vector + (layout.node_stride == r.num_comp ? (JitSize)term * r.num_comp + c
                                                                                    : RestrictionIndex(layout, e, c, n));
  const bool                   mixes = RestrictionMixesNodes(r);

  return RestrictionUnorient(r, e, n, mixes && n > 0 ? at[-layout.node_stride] : 0, *at,
                             mixes && n + 1 < r.elem_size ? at[layout.node_stride] : 0);
}

// Sums the E-vector into `v`, with a thread for each component of each row.
JIT_INLINE void SumInOrder(Restriction r, TransposeCsr csr, JIT_GLOBAL const CeedScalar *e_vector,
                           JIT_GLOBAL CeedScalar *v, bool overwrite) {
  const JitSize item = (JitSize)JIT_BLOCK * JIT_NUM_THREADS + JIT_THREAD;

  if (item >= csr.num_rows * r.num_comp) return;
  const bool             is_fastest = csr.is_interlaced || r.num_comp == 1;
  const JitSize          row        = is_fastest ? item / r.num_comp : item % csr.num_rows;
  const int              c          = (int)(is_fastest ? item % r.num_comp : item / csr.num_rows);
  const unsigned         start = csr.starts[row], count = csr.starts[row + 1] - start;
  JIT_GLOBAL CeedScalar *entry = v + (csr.has_indices ? csr.indices[row] : row * csr.step) + c * r.comp_stride;
  // A small sum is bound by the latency of its loads, so this one does not wait for the others.
  const CeedScalar before = csr.has_indices ? *entry : 0;
  CeedScalar       sum    = 0;

  for (unsigned first = 0; first < count; first += TERMS_IN_FLIGHT) {
    CeedScalar r_terms[TERMS_IN_FLIGHT];

    JIT_UNROLL for (int i = 0; i < TERMS_IN_FLIGHT; i++) {
      const unsigned term = csr.terms[start + (first + i < count ? first + i : first)];

      r_terms[i] = ReadTerm(r, EVectorLayout(r, csr.is_interlaced), e_vector, term, c);
    }
    JIT_UNROLL for (int i = 0; i < TERMS_IN_FLIGHT; i++) sum += first + i < count ? r_terms[i] : 0;
  }
  if (overwrite) {
    *entry = sum;
  } else if (count > 0) {
    *entry = (csr.has_indices ? before : *entry) + sum;
  }
}
