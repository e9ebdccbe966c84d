// Fused assembly for a pair of an input and an output group: what all its schedules share.
//
// An *item* is the block of one element's matrix for one input and one output component; a diagonal has only those
// whose two components agree. A block of threads takes PAIR_ITEMS items, or one of PAIR_PARTS parts of them. For a
// batch of points at a time it probes the QFunction and leaves the derivative D in shared memory, where a schedule
// contracts it. Each schedule defines PAIR_NUM_SUMS, the sums that a thread keeps, and
//   PairBegin(pair, s_memory, r_sums)
//   PairAccumulate(pair, batch, s_memory, r_sums)   After it, D may be overwritten.
//   PairFinish(pair, s_memory, r_sums)
//
// A *direction* of a group is a value or a derivative of its shape functions, values first. The generator defines:
//   PAIR_IS_MATRIX, PAIR_IS_DIAGONAL    Neither means point blocks.
//   PAIR_IS_ATOMIC                      Diagonals and blocks are added to the result, not stored as an E-vector.
//   PAIR_IS_SYMMETRIC                   Directions (a, b) and (b, a) have the same factor, and so are one term.
//   PAIR_{IN,OUT}_{COMPS,NODES,VALUES,DIRECTIONS,P,TILE}, PAIR_DIM, PAIR_Q
//   PAIR_THREADS, PAIR_PROBES, PAIR_PROBE_ITEMS, PAIR_PARTS, PAIR_BATCH, PAIR_ITEM_STRIDE
// One probe serves PAIR_PROBE_ITEMS items: one, or those of all output components.
#pragma once

#include "jit-source/rows.h"
#include "jit-source/shapes.h"

#define PAIR_ITEMS (PAIR_PROBES * PAIR_PROBE_ITEMS)
#define PAIR_ELEM_ITEMS (PAIR_IS_DIAGONAL ? PAIR_IN_COMPS : PAIR_IN_COMPS * PAIR_OUT_COMPS)
#define PAIR_D_SIZE (PAIR_OUT_DIRECTIONS * PAIR_IN_DIRECTIONS)
#define PAIR_TERMS (PAIR_IS_SYMMETRIC ? (PAIR_D_SIZE + PAIR_IN_DIRECTIONS) / 2 : PAIR_D_SIZE)
#define PAIR_D_LENGTH (PAIR_TERMS * PAIR_ITEMS * PAIR_ITEM_STRIDE)  // D starts the shared memory.

// Runs a statement for each term, with output direction b and input direction a.
#define PAIR_FOR_EACH_TERM(b, a)                           \
  JIT_UNROLL for (int b = 0; b < PAIR_OUT_DIRECTIONS; b++) \
      JIT_UNROLL for (int a = 0; a < PAIR_IN_DIRECTIONS; a++) if (!PAIR_IS_SYMMETRIC || a <= b)

JIT_INLINE int PairTerm(int b, int a) { return PAIR_IS_SYMMETRIC ? b * (b + 1) / 2 + a : b * PAIR_IN_DIRECTIONS + a; }

JIT_INLINE int PairDIndex(int term, int item, int point) {
  return (term * PAIR_ITEMS + item) * PAIR_ITEM_STRIDE + point;
}

JIT_INLINE int PairMin(int a, int b) { return a < b ? a : b; }

// The arguments of a launch, which covers `count` elements from `first` on.
typedef struct {
  Restriction            in, out;
  JitShapes              in_shapes, out_shapes;
  int                    first, count, num_points;
  JIT_GLOBAL CeedScalar *result;  // For matrices, where those of the operator's first element start.
} PairArguments;

typedef struct {
  JitSize number;  // In the launch.
  bool    exists;
  int     slot, e, c_in, c_out;
} PairItem;

// The block's item `item`. One that does not exist takes the last element, so that reads stay in bounds.
JIT_INLINE PairItem PairItemOf(PairArguments pair, int item) {
  const JitSize number = (JitSize)(JIT_BLOCK / PAIR_PARTS) * PAIR_ITEMS + item, slot = number / PAIR_ELEM_ITEMS;
  const int     comps = (int)(number % PAIR_ELEM_ITEMS);
  PairItem      result;

  result.number = number;
  result.exists = item < PAIR_ITEMS && slot < pair.count;
  result.slot   = slot < pair.count ? (int)slot : pair.count - 1;
  result.e      = pair.first + result.slot;
  result.c_in   = PAIR_IS_DIAGONAL ? comps : comps / PAIR_OUT_COMPS;
  result.c_out  = PAIR_IS_DIAGONAL ? comps : comps % PAIR_OUT_COMPS;
  return result;
}

// Probing. `r_d` is [item of the probe][b][a]. A field has `count` of its group's directions, from `first` on.

JIT_INLINE void PairReadField(Restriction r, JIT_GLOBAL const CeedScalar *u, int e, int q, CeedScalar *r_field) {
  JIT_UNROLL for (int c = 0; c < r.num_comp; c++) r_field[c] = RestrictionRead(r, u, e, c, q);
}

// Components are chosen by comparing, because a private array with a varying index cannot stay in registers.
JIT_INLINE void PairSetUnit(PairItem item, int a, int first, int count, CeedScalar *r_field) {
  JIT_UNROLL for (int k = 0; k < count * PAIR_IN_COMPS; k++) {
    r_field[k] = first + k / PAIR_IN_COMPS == a && k % PAIR_IN_COMPS == item.c_in ? 1 : 0;
  }
}

JIT_INLINE void PairAddResponse(PairItem item, int a, int first, int count, const CeedScalar *r_field,
                                CeedScalar *r_d) {
  JIT_UNROLL for (int d = 0; d < count; d++) {
    JIT_UNROLL for (int k = 0; k < PAIR_PROBE_ITEMS; k++) {
      CeedScalar r_chosen = r_field[d * PAIR_OUT_COMPS + k];

      JIT_UNROLL for (int c = 1; c < PAIR_OUT_COMPS / PAIR_PROBE_ITEMS; c++) {
        const CeedScalar r_other = r_field[d * PAIR_OUT_COMPS + c];

        r_chosen = c == item.c_out ? r_other : r_chosen;
      }
      r_d[k * PAIR_D_SIZE + (first + d) * PAIR_IN_DIRECTIONS + a] += r_chosen;
    }
  }
}

// In place of probing: adds the response to input direction `a`, which a stored D has from component `start` on.
JIT_INLINE void PairAddStored(PairItem item, int a, int first, int count, Restriction r,
                              JIT_GLOBAL const CeedScalar *jacobian, int q, int start, CeedScalar *r_d) {
  JIT_UNROLL for (int d = 0; d < count; d++) {
    JIT_UNROLL for (int k = 0; k < PAIR_PROBE_ITEMS; k++) {
      r_d[k * PAIR_D_SIZE + (first + d) * PAIR_IN_DIRECTIONS + a] +=
          RestrictionRead(r, jacobian, item.e, start + d * PAIR_OUT_COMPS + item.c_out + k, q);
    }
  }
}

JIT_INLINE void PairShareTerms(int probe, int point, const CeedScalar *r_d, JIT_SHARED CeedScalar *s_d) {
  JIT_UNROLL for (int k = 0; k < PAIR_PROBE_ITEMS; k++, r_d += PAIR_D_SIZE) {
    PAIR_FOR_EACH_TERM(b, a) {
      CeedScalar r_term = r_d[b * PAIR_IN_DIRECTIONS + a];

      if (PAIR_IS_SYMMETRIC && a != b) r_term += r_d[a * PAIR_IN_DIRECTIONS + b];
      s_d[PairDIndex(PairTerm(b, a), probe * PAIR_PROBE_ITEMS + k, point)] = r_term;
    }
  }
}

// Writes the item's entry for output node `i` and input node `j`; these are equal unless it is a matrix.
JIT_INLINE void PairWrite(PairArguments pair, PairItem item, int i, int j, CeedScalar value) {
  const int row = PAIR_IS_DIAGONAL ? item.c_out : item.c_out * PAIR_IN_COMPS + item.c_in;

  if (PAIR_IS_MATRIX) {
    const JitSize number = (JitSize)pair.first * PAIR_ELEM_ITEMS + item.number;

    pair.result[(number * PAIR_OUT_NODES + i) * PAIR_IN_NODES + j] = value;
  } else if (!PAIR_IS_ATOMIC) {
    pair.result[((JitSize)row * pair.count + item.slot) * PAIR_OUT_NODES + i] = value;
  } else if (PAIR_IS_DIAGONAL) {
    JitAtomicAdd(pair.result + RestrictionIndex(pair.out, item.e, row, i), value);
  } else {
    JitAtomicAdd(pair.result + RestrictionPointBlockStart(pair.out, item.e, i) + row, value);
  }
}
