// Sum factorisation for a basis whose functions are, block by block, products of 1D ones (core/analysis/kronecker.h).
// Each block is a scalar tensor element with its own matrices along each axis. Its lines are contracted in place in
// shared memory, along x, y and z. A curl or a divergence is summed from the blocks at the points.
#pragma once

#include "jit-source/common/contract.h"
#include "jit-source/fused/batch.h"

// Slot 0 carries a block's values so far, and slot 1 + a its derivative along axis a.
enum { NUM_AXES = 3, NUM_SLOTS = 1 + NUM_AXES };

// All members but `s_start` are literals. Each slot in shared memory is a stack of planes, and a plane holds the whole
// batch. A block that the basis lacks is all zeros, and has no work.
typedef struct {
  // For each slot, the direction of the field that it adds to, counted from 1 and negated if it is subtracted. Zero if
  // no field wants the slot.
  int                    value, dx, dy, dz;
  int                    row_stride, plane_stride, slot_stride;
  JIT_SHARED CeedScalar *s_start;
  LineMatrix             values[NUM_AXES], slopes[NUM_AXES];
} Block;

JIT_INLINE int TermOf(const Block *block, int slot) {
  return slot == 0 ? block->value : slot == 1 ? block->dx : slot == 2 ? block->dy : block->dz;
}

// Whether `slot` is in use before the contraction along `axis`.
JIT_INLINE bool HoldsSlot(const Block *block, int axis, int slot) {
  if (slot) return slot <= axis && TermOf(block, slot);
  return block->value || (axis < 1 && block->dx) || (axis < 2 && block->dy) || (axis < 3 && block->dz);
}

// The last derivative takes the place of values that no field wants.
JIT_INLINE JIT_SHARED CeedScalar *SlotStart(const Block *block, int slot) {
  const int rank = (slot > 0 && block->dx) + (slot > 1 && block->dy) + (slot > 2 && block->dz);

  return block->s_start + (HoldsSlot(block, slot, 0) ? rank : 0) * block->slot_stride;
}

// LoadSlots and StoreSlots move the first `n` entries of a line, in each slot that is in use before `axis`.
JIT_INLINE void LoadSlots(const Block *block, int axis, int n, int offset, int stride, CeedScalar r_slots[][MAX_LINE]) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    if (HoldsSlot(block, axis, slot)) LoadLine(n, SlotStart(block, slot) + offset, stride, r_slots[slot]);
  }
}

JIT_INLINE void StoreSlots(const Block *block, int axis, int n, CeedScalar r_slots[][MAX_LINE], int offset,
                           int stride) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    if (HoldsSlot(block, axis, slot)) StoreLine(n, r_slots[slot], SlotStart(block, slot) + offset, stride);
  }
}

JIT_INLINE void ContractSlots(const Block *block, int axis, CeedScalar r_slots[][MAX_LINE]) {
  if (TermOf(block, 1 + axis)) ContractLine(block->slopes[axis], r_slots[0], r_slots[1 + axis]);
  JIT_UNROLL for (int slot = 0; slot <= axis; slot++) {
    if (HoldsSlot(block, axis + 1, slot)) ContractLine(block->values[axis], r_slots[slot], r_slots[slot]);
  }
}

JIT_INLINE void ContractSlotsTransposed(const Block *block, int axis, CeedScalar r_slots[][MAX_LINE]) {
  const LineMatrix values = LineMatrixTransposed(block->values[axis]),
                   slopes = LineMatrixTransposed(block->slopes[axis]);
  const bool has_values = HoldsSlot(block, axis + 1, 0), has_slopes = TermOf(block, 1 + axis);

  JIT_UNROLL for (int slot = 1; slot <= axis; slot++) {
    if (TermOf(block, slot)) ContractLine(values, r_slots[slot], r_slots[slot]);
  }
  if (has_values && has_slopes) ContractLinePair(values, r_slots[0], slopes, r_slots[1 + axis], r_slots[0]);
  else if (has_values) ContractLine(values, r_slots[0], r_slots[0]);
  else if (has_slopes) ContractLine(slopes, r_slots[1 + axis], r_slots[0]);
}

// Contracts a block along one axis. Its lines start at `starts`, which lists them so that neighbouring threads use
// different banks.
JIT_INLINE void ContractBlock(Batch batch, const Block *block, int axis, bool is_transposed,
                              JIT_GLOBAL const unsigned short *starts, int num_lines) {
  const int P = block->values[axis].num_in, Q = block->values[axis].num_out;
  const int stride = axis == 0 ? 1 : axis == 1 ? block->row_stride : block->plane_stride;

  JIT_ROLLED for (int round = 0; round < BatchNumRounds(batch, num_lines); round++) {
    if (!BatchHasItem(batch, round, num_lines)) continue;
    const int  offset = starts[BatchItem(batch, round)];
    CeedScalar r_slots[NUM_SLOTS][MAX_LINE];

    LoadSlots(block, axis + is_transposed, is_transposed ? Q : P, offset, stride, r_slots);
    if (is_transposed) ContractSlotsTransposed(block, axis, r_slots);
    else ContractSlots(block, axis, r_slots);
    StoreSlots(block, axis + !is_transposed, is_transposed ? P : Q, r_slots, offset, stride);
  }
}

// ---- The points. One component's directions lie `stride` apart in its fields. ----

JIT_INLINE int PlaceInElement(const Block *block, unsigned q) {
  const unsigned Q_x = block->values[0].num_out, area = Q_x * block->values[1].num_out, place = q % area;

  return q / area * block->plane_stride + place + place / Q_x * (block->row_stride - Q_x);
}

JIT_INLINE int DirectionOf(int term) { return (term < 0 ? -term : term) - 1; }

// Adds a block's terms to the fields at a point.
JIT_INLINE void AddBlock(const Block *block, int offset, int stride, CeedScalar *r_values, CeedScalar *r_derivative) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    const int term = TermOf(block, slot);

    if (term)
      (slot ? r_derivative : r_values)[DirectionOf(term) * stride] +=
          (term < 0 ? -1 : 1) * SlotStart(block, slot)[offset];
  }
}

// The transpose of AddBlock.
JIT_INLINE void WriteBlock(const Block *block, int offset, int stride, const CeedScalar *r_values,
                           const CeedScalar *r_derivative) {
  JIT_UNROLL for (int slot = 0; slot < NUM_SLOTS; slot++) {
    const int term = TermOf(block, slot);

    if (term)
      SlotStart(block, slot)[offset] =
          (term < 0 ? -1 : 1) * (slot ? r_derivative : r_values)[DirectionOf(term) * stride];
  }
}
