// The generic kernels that apply a restriction, over a chunk of elements. A thread has one node and a range of
// components. The E-vector has a row for each of these components.
#pragma once

#include "jit-source/generic/restriction_parameters.h"
#include "jit-source/generic/rows.h"

enum { SUMMATION_NONE, SUMMATION_PLAIN, SUMMATION_ATOMIC, SUMMATION_CHAINED };

// The layout of a blocked restriction: a row keeps blocks of `size` interleaved elements, `step` apart.
typedef struct {
  int     size;
  JitSize step;
} Blocks;

// Where in its row an E-vector keeps node `n` of the chunk's element `e_in_chunk`.
JIT_INLINE JitSize Column(Blocks blocks, int e_in_chunk, int n) {
  return e_in_chunk / blocks.size * blocks.step + (JitSize)n * blocks.size + e_in_chunk % blocks.size;
}

// Elements past the element `last` repeat it, and spare points repeat their element's last, so padding holds real data.
GENERIC_KERNEL(Gather)
(JitSize count, RESTRICTION_PARAMETERS(r), int first, int last, int block_size, JitSize block_step, int first_comp,
 int num_comp, JIT_GLOBAL const CeedScalar *JIT_RESTRICT u, JIT_ROWS(v)) {
  DECLARE_RESTRICTION(r);
  const Blocks  blocks = {block_size, block_step};
  const JitSize t = JitGlobalThread(), e_in_chunk = t / r.elem_size;

  if (t >= count) return;
  const int     n = (int)(t % r.elem_size), e = e_in_chunk < last - first ? first + (int)e_in_chunk : last;
  const int     size = RestrictionElemSize(r, e), node = n < size ? n : size - 1;
  const JitSize column = Column(blocks, (int)e_in_chunk, n);

  for (int c = 0; c < num_comp; c++) {
    JIT_ROW_ENTRY(v, c, column) = size ? RestrictionRead(r, u, e, first_comp + c, node) : u[first_comp + c];
  }
}

// What the chunk's node `t` adds to the L-vector, from one row of the E-vector.
JIT_INLINE CeedScalar Contribution(Restriction r, int first, Blocks blocks, JIT_GLOBAL const CeedScalar *row,
                                   JitSize t) {
  const JitSize                e_in_chunk = t / r.elem_size;
  const int                    n          = (int)(t % r.elem_size);
  JIT_GLOBAL const CeedScalar *at         = row + Column(blocks, (int)e_in_chunk, n);
  const bool                   mixes      = RestrictionMixesNodes(r);

  return RestrictionUnorient(r, first + (int)e_in_chunk, n, mixes && n > 0 ? at[-blocks.size] : 0, *at,
                             mixes && n + 1 < r.elem_size ? at[blocks.size] : 0);
}

// Row c goes to component first_comp + c of each node or, given `to_blocks`, to that entry of its point block.
// `chains` holds, for each node of the whole restriction, the distances back and forth to the nearest others with its
// index, or 0. The first of such a chain within the chunk sums the rest, so each sum has a fixed order.
GENERIC_KERNEL(Scatter)
(JitSize count, RESTRICTION_PARAMETERS(r), int first, int block_size, JitSize block_step, int first_comp, int num_comp,
 int to_blocks, int summation, JIT_GLOBAL const int *JIT_RESTRICT chains, JIT_ROWS(u), JIT_GLOBAL CeedScalar *v) {
  DECLARE_RESTRICTION(r);
  const Blocks  blocks = {block_size, block_step};
  const JitSize t = JitGlobalThread(), first_node = (JitSize)first * r.elem_size;

  if (t >= count) return;
  const int  n = (int)(t % r.elem_size), e = first + (int)(t / r.elem_size);
  const bool is_chained = summation == SUMMATION_CHAINED;
  const int  back       = is_chained ? chains[2 * (first_node + t)] : 0;

  if (n >= RestrictionElemSize(r, e) || (back > 0 && back <= t)) return;
  const JitSize index = to_blocks ? RestrictionPointBlockStart(r, e, n) : RestrictionIndex(r, e, 0, n);

  for (int c = 0; c < num_comp; c++) {
    JIT_GLOBAL CeedScalar *target = v + index + (first_comp + c) * (to_blocks ? 1 : r.comp_stride);
    CeedScalar             r_sum  = 0;
    int                    forth  = 1;

    for (JitSize node = t; forth > 0 && node < count; node += forth) {
      r_sum += Contribution(r, first, blocks, &JIT_ROW_ENTRY(u, c, 0), node);
      forth = is_chained ? chains[2 * (first_node + node) + 1] : 0;
    }
    if (summation == SUMMATION_ATOMIC) JitAtomicAdd(target, r_sum);
    else *target = summation == SUMMATION_NONE ? r_sum : *target + r_sum;
  }
}
