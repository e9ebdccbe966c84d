// Fused assembly for one input and one output group: what its methods (dense.h, tensor_diagonal.h and tensor_matrix.h)
// share.
//
// An *item* is the block of one element's matrix for one input and one output component; a diagonal has only the items
// whose two components agree. A thread block takes ASSEMBLY_ITEMS items, or one of ASSEMBLY_PARTS parts of them. For a
// batch of points at a time it *probes* the QFunction with unit inputs and leaves the derivative D in shared memory,
// where a method contracts it. Each method defines ASSEMBLY_NUM_SUMS, the sums that a thread keeps, and
//   AssemblyBegin(args, s_memory, r_sums)
//   AssemblyAccumulate(args, batch, s_memory, r_sums)   After it, D may be overwritten.
//   AssemblyFinish(args, s_memory, r_sums)
//
// A *direction* of a group is a value or a derivative of its shape functions, values first. The generator defines:
//   ASSEMBLY_IS_MATRIX, ASSEMBLY_IS_DIAGONAL    Neither means point blocks.
//   ASSEMBLY_IS_ATOMIC                          Diagonals and point blocks go to the result, not to an E-vector.
//   ASSEMBLY_IS_SYMMETRIC                       Directions (a, b) and (b, a) have the same factor, and so are one term.
//   ASSEMBLY_IS_HEAVY                           The QFunction is most of the work, and wants every register.
//   ASSEMBLY_{IN,OUT}_{COMPS,NODES,VALUES,DIRECTIONS,P,TILE}, ASSEMBLY_DIM, ASSEMBLY_Q
//   ASSEMBLY_THREADS, ASSEMBLY_PROBES, ASSEMBLY_PROBE_ITEMS, ASSEMBLY_PARTS, ASSEMBLY_BATCH, ASSEMBLY_ITEM_STRIDE
//   ASSEMBLY_TURNS                              See tensor_matrix.h.
// One probe serves ASSEMBLY_PROBE_ITEMS items: one, or those of all output components.
#pragma once

#include "jit-source/assembly/point.h"
#include "jit-source/common/shapes.h"

#define ASSEMBLY_ITEMS (ASSEMBLY_PROBES * ASSEMBLY_PROBE_ITEMS)
#define ASSEMBLY_ELEM_ITEMS (ASSEMBLY_IS_DIAGONAL ? ASSEMBLY_IN_COMPS : ASSEMBLY_IN_COMPS * ASSEMBLY_OUT_COMPS)
#define ASSEMBLY_D_SIZE (ASSEMBLY_OUT_DIRECTIONS * ASSEMBLY_IN_DIRECTIONS)
#define ASSEMBLY_TERMS (ASSEMBLY_IS_SYMMETRIC ? (ASSEMBLY_D_SIZE + ASSEMBLY_IN_DIRECTIONS) / 2 : ASSEMBLY_D_SIZE)
#define ASSEMBLY_D_LENGTH (ASSEMBLY_TERMS * ASSEMBLY_ITEMS * ASSEMBLY_ITEM_STRIDE)  // D starts the shared memory.

// Runs a statement for each term, with output direction b and input direction a.
#define ASSEMBLY_FOR_EACH_TERM(b, a)                           \
  JIT_UNROLL for (int b = 0; b < ASSEMBLY_OUT_DIRECTIONS; b++) \
      JIT_UNROLL for (int a = 0; a < ASSEMBLY_IN_DIRECTIONS; a++) if (!ASSEMBLY_IS_SYMMETRIC || a <= b)

JIT_INLINE int AssemblyTerm(int b, int a) {
  return ASSEMBLY_IS_SYMMETRIC ? b * (b + 1) / 2 + a : b * ASSEMBLY_IN_DIRECTIONS + a;
}

JIT_INLINE int AssemblyDIndex(int term, int item, int point) {
  return (term * ASSEMBLY_ITEMS + item) * ASSEMBLY_ITEM_STRIDE + point;
}

JIT_INLINE int AssemblyMin(int a, int b) { return a < b ? a : b; }

// The arguments of a launch, which covers `count` elements from `first` on.
typedef struct JIT_BY_VALUE {
  Restriction            in, out;
  JitShapes              in_shapes, out_shapes;
  int                    first, count, num_points;
  JIT_GLOBAL CeedScalar *result;        // For matrices, where those of the operator's first element start.
  bool                   is_reordered;  // A literal. If set, the launch covers all elements, in `element_order`.
  JIT_GLOBAL const int  *element_order;
} AssemblyArguments;

typedef struct JIT_BY_VALUE {
  JitSize number;  // The item's number in the launch.
  bool    exists;
  int     e_in_chunk, e, c_in, c_out;
} AssemblyItem;

// The thread block's item `item`. An item that does not exist takes the last element, so that reads stay in bounds.
JIT_INLINE AssemblyItem AssemblyItemOf(AssemblyArguments args, int item) {
  const JitSize number     = (JitSize)(JIT_BLOCK / ASSEMBLY_PARTS) * ASSEMBLY_ITEMS + item,
                e_in_chunk = number / ASSEMBLY_ELEM_ITEMS;
  const int    comps       = (int)(number % ASSEMBLY_ELEM_ITEMS);
  AssemblyItem result;

  result.number     = number;
  result.exists     = item < ASSEMBLY_ITEMS && e_in_chunk < args.count;
  result.e_in_chunk = e_in_chunk < args.count ? (int)e_in_chunk : args.count - 1;
  result.e          = args.is_reordered ? args.element_order[result.e_in_chunk] : args.first + result.e_in_chunk;
  result.c_in       = ASSEMBLY_IS_DIAGONAL ? comps : comps / ASSEMBLY_OUT_COMPS;
  result.c_out      = ASSEMBLY_IS_DIAGONAL ? comps : comps % ASSEMBLY_OUT_COMPS;
  return result;
}

// The next functions probe the QFunction in one input direction, a. The response `r_d` is [item of the probe][b]. A
// field has `count` of its group's directions, from `first` on.

// Components are chosen by comparing, because a private array with a varying index cannot stay in registers.
JIT_INLINE void AssemblySetUnit(AssemblyItem item, int a, int first, int count, CeedScalar *r_field) {
  JIT_UNROLL for (int k = 0; k < count * ASSEMBLY_IN_COMPS; k++) {
    r_field[k] = first + k / ASSEMBLY_IN_COMPS == a && k % ASSEMBLY_IN_COMPS == item.c_in ? 1 : 0;
  }
}

JIT_INLINE void AssemblyAddResponse(AssemblyItem item, int first, int count, const CeedScalar *r_field,
                                    CeedScalar *r_d) {
  JIT_UNROLL for (int d = 0; d < count; d++) {
    JIT_UNROLL for (int k = 0; k < ASSEMBLY_PROBE_ITEMS; k++) {
      CeedScalar r_chosen = r_field[d * ASSEMBLY_OUT_COMPS + k];

      JIT_UNROLL for (int c = 1; c < ASSEMBLY_OUT_COMPS / ASSEMBLY_PROBE_ITEMS; c++) {
        const CeedScalar r_other = r_field[d * ASSEMBLY_OUT_COMPS + c];

        r_chosen = c == item.c_out ? r_other : r_chosen;
      }
      r_d[k * ASSEMBLY_OUT_DIRECTIONS + first + d] += r_chosen;
    }
  }
}

// In place of probing: adds the response that the assembled QFunction has from component `start` on.
JIT_INLINE void AssemblyAddStored(AssemblyItem item, int first, int count, Restriction r,
                                  JIT_GLOBAL const CeedScalar *assembled_qf, int q, int start, CeedScalar *r_d) {
  JIT_UNROLL for (int d = 0; d < count; d++) {
    JIT_UNROLL for (int k = 0; k < ASSEMBLY_PROBE_ITEMS; k++) {
      r_d[k * ASSEMBLY_OUT_DIRECTIONS + first + d] +=
          RestrictionRead(r, assembled_qf, item.e, start + d * ASSEMBLY_OUT_COMPS + item.c_out + k, q);
    }
  }
}

// Each response goes straight to shared memory, so a thread never holds all of D. Directions must come in order. The
// first half of a symmetric term waits for the second in `r_halves`, which is [item of the probe][term], unless a
// heavy QFunction needs the registers.
JIT_INLINE void AssemblyShareResponse(int probe, int point, int a, const CeedScalar *r_d, CeedScalar *r_halves,
                                      JIT_SHARED CeedScalar *s_d) {
  JIT_UNROLL for (int k = 0; k < ASSEMBLY_PROBE_ITEMS;
                  k++, r_d += ASSEMBLY_OUT_DIRECTIONS, r_halves += ASSEMBLY_TERMS) {
    JIT_UNROLL for (int b = 0; b < ASSEMBLY_OUT_DIRECTIONS; b++) {
      const bool is_first_half = ASSEMBLY_IS_SYMMETRIC && b > a, is_second_half = ASSEMBLY_IS_SYMMETRIC && b < a;
      const int  term = is_second_half ? AssemblyTerm(a, b) : AssemblyTerm(b, a),
                index = AssemblyDIndex(term, probe * ASSEMBLY_PROBE_ITEMS + k, point);

      if (is_second_half) s_d[index] = (ASSEMBLY_IS_HEAVY ? s_d[index] : r_halves[term]) + r_d[b];
      else if (is_first_half && !ASSEMBLY_IS_HEAVY) r_halves[term] = r_d[b];
      else s_d[index] = r_d[b];
    }
  }
}

// For a point that the element lacks.
JIT_INLINE void AssemblyShareZeros(int probe, int point, JIT_SHARED CeedScalar *s_d) {
  JIT_UNROLL for (int k = 0; k < ASSEMBLY_PROBE_ITEMS; k++) {
    JIT_UNROLL for (int t = 0; t < ASSEMBLY_TERMS; t++)
        s_d[AssemblyDIndex(t, probe * ASSEMBLY_PROBE_ITEMS + k, point)] = 0;
  }
}

// Writes the item's entry for output node `i` and input node `j`; the two are equal except in a matrix.
JIT_INLINE void AssemblyWrite(AssemblyArguments args, AssemblyItem item, int i, int j, CeedScalar value) {
  const int row = ASSEMBLY_IS_DIAGONAL ? item.c_out : item.c_out * ASSEMBLY_IN_COMPS + item.c_in;

  if (ASSEMBLY_IS_MATRIX) {
    const JitSize number = (JitSize)args.first * ASSEMBLY_ELEM_ITEMS + item.number;

    args.result[(number * ASSEMBLY_OUT_NODES + i) * ASSEMBLY_IN_NODES + j] = value;
  } else if (!ASSEMBLY_IS_ATOMIC) {
    args.result[((JitSize)row * args.count + item.e_in_chunk) * ASSEMBLY_OUT_NODES + i] = value;
  } else if (ASSEMBLY_IS_DIAGONAL) {
    JitAtomicAdd(args.result + RestrictionIndex(args.out, item.e, row, i), value);
  } else {
    JitAtomicAdd(args.result + RestrictionPointBlockStart(args.out, item.e, i) + row, value);
  }
}
