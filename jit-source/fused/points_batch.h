// A block's batch of points, and the data that goes straight between memory and points. The batch is a range of the
// list of points. Each element that has a part in it takes a slot, and each point has a record in shared memory.
#pragma once

#include "jit-source/common/intrinsics.h"
#include "jit-source/fused/scatter.h"

// A batch's row of the table starts with these entries. Then come the element of each slot, and the ends of each slot:
// the points up to its end in the low bits, and the runs in the high bits. Spare slots have no points.
enum {
  ROW_POSITION,  // Where the restrictions at points list the batch's first point.
  ROW_NUMBER,    // The first point's number if the others follow it consecutively, or else -1.
  ROW_POINTS,
  ROW_LIVE,        // The slots in use.
  ROW_SKIPPED,     // The points of the first element that earlier batches have.
  ROW_CARRY,       // If there are such points: the number of the batch's carry.
  ROW_RUN_LENGTH,  // The transpose cuts each slot's points into runs of this length.
  ROW_RUNS,
  ROW_SLOTS
};
enum { POINT_SHIFT = 0, RUN_SHIFT = 16, END_MASK = 0xffff };

// An element that is split among batches has these entries in a second table.
enum { SPLIT_ELEMENT, SPLIT_FIRST_CARRY, SPLIT_CARRIES, SPLIT_LENGTH };

typedef struct JIT_BY_VALUE {
  int                    num_threads, max_points, num_slots, record_stride;  // Literals.
  int                    first_number, num_points;
  int                    first_elem;  // What to add to the table's elements.
  JIT_GLOBAL const int  *row;
  JIT_SHARED int        *s_row;  // A copy of the row, after FinishGather.
  JIT_SHARED CeedScalar *s_records;
} PointBatch;

// Copies to shared memory. Where the hardware can, the value bypasses the registers and the thread does not wait.
#if JIT_PTX_ARCHITECTURE >= 80 && defined(JIT_CUDA)
#define StartCopy(s_to, from)                                                                                          \
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"((unsigned)__cvta_generic_to_shared(s_to)), "l"(from), \
               "n"(sizeof *(from)))
#define AwaitCopies() asm volatile("cp.async.wait_all;" ::: "memory")
#else
#define StartCopy(s_to, from) (*(s_to) = *(from))
#define AwaitCopies()
#endif

JIT_INLINE int RowLength(int num_slots) { return ROW_SLOTS + 2 * num_slots; }

JIT_INLINE PointBatch PointBatchOfBlock(JIT_GLOBAL const int *rows, JitSize block, int first_elem, int num_threads,
                                        int max_points, int num_slots, int record_stride,
                                        JIT_SHARED CeedScalar *s_records, JIT_SHARED int *s_row) {
  JIT_GLOBAL const int *row   = rows + block * RowLength(num_slots);
  const PointBatch      batch = {num_threads,     max_points, num_slots, record_stride, row[ROW_NUMBER],
                                 row[ROW_POINTS], first_elem, row,       s_row,         s_records};

  JIT_UNROLL for (int first = 0; first < RowLength(num_slots); first += num_threads) {
    if (first + JIT_THREAD < RowLength(num_slots)) StartCopy(s_row + first + JIT_THREAD, row + first + JIT_THREAD);
  }
  return batch;
}

JIT_INLINE void FinishGather(PointBatch batch) {
  AwaitCopies();
  JIT_BARRIER();
}

JIT_INLINE int SlotElement(PointBatch batch, int slot) { return batch.first_elem + batch.s_row[ROW_SLOTS + slot]; }

// The points, or with RUN_SHIFT the runs, up to the end of a slot and up to its start.
JIT_INLINE int SlotEnd(PointBatch batch, int slot, int shift) {
  return batch.s_row[ROW_SLOTS + batch.num_slots + slot] >> shift & END_MASK;
}

JIT_INLINE int SlotStart(PointBatch batch, int slot, int shift) { return slot ? SlotEnd(batch, slot - 1, shift) : 0; }

// The slot that has a point, or with RUN_SHIFT a run, by a binary search without branches.
JIT_INLINE int FindSlot(PointBatch batch, int index, int shift) {
  int slot = 0;

  JIT_UNROLL for (int count = batch.num_slots; count > 1; count -= count / 2) {
    if (SlotEnd(batch, slot + count / 2 - 1, shift) <= index) slot += count / 2;
  }
  return slot;
}

typedef struct JIT_BY_VALUE {
  int                    slot, e, n;  // The point is number `n` of element `e`.
  JIT_SHARED CeedScalar *s_record;
} Point;

JIT_INLINE Point PointOf(PointBatch batch, int p) {
  const int   slot  = FindSlot(batch, p, POINT_SHIFT);
  const Point point = {slot, SlotElement(batch, slot),
                       slot ? p - SlotStart(batch, slot, POINT_SHIFT) : p + batch.s_row[ROW_SKIPPED],
                       batch.s_records + p * batch.record_stride};

  return point;
}

// Data at points is interlaced by point. GatherRecords and ScatterRecords count straight through the batch's values, so
// that neighbouring threads get neighbouring addresses. These two functions give the places of value `item`.
JIT_INLINE JIT_SHARED CeedScalar *RecordEntry(PointBatch batch, Restriction r, int in_record, unsigned item) {
  return batch.s_records + in_record + item + item / r.num_comp * (batch.record_stride - r.num_comp);
}

JIT_INLINE JitSize ListedIndex(PointBatch batch, Restriction r, unsigned item) {
  return (JitSize)r.offsets[batch.row[ROW_POSITION] + item / r.num_comp] * r.num_comp + item % r.num_comp;
}

JIT_INLINE void GatherRecords(PointBatch batch, Restriction r, JIT_GLOBAL const CeedScalar *u, int in_record) {
  const unsigned count = batch.num_points * r.num_comp, thread = JIT_THREAD;

  if (batch.first_number >= 0) {
    u += (JitSize)batch.first_number * r.num_comp + thread;
    JIT_UNROLL for (int first = 0; first < batch.max_points * r.num_comp; first += batch.num_threads) {
      if (first + thread < count) StartCopy(RecordEntry(batch, r, in_record, first + thread), u + first);
    }
    return;
  }
  JIT_UNROLL for (int first = 0; first < batch.max_points * r.num_comp; first += batch.num_threads) {
    // The load of the point's number is not under the condition, so those of all rounds are in flight together.
    const JitSize index = ListedIndex(batch, r, first + thread < count ? first + thread : 0);

    if (first + thread < count) StartCopy(RecordEntry(batch, r, in_record, first + thread), u + index);
  }
}

JIT_INLINE void ScatterRecords(PointBatch batch, Scatter s, int in_record) {
  JIT_UNROLL for (int first = 0; first < batch.max_points * s.r.num_comp; first += batch.num_threads) {
    const int item = first + JIT_THREAD;

    if (item >= batch.num_points * s.r.num_comp) break;
    JIT_GLOBAL CeedScalar *entry = s.v + (batch.first_number >= 0 ? (JitSize)batch.first_number * s.r.num_comp + item
                                                                  : ListedIndex(batch, s.r, item));

    ScatterValue(s, 0, 0, 0, entry, *RecordEntry(batch, s.r, in_record, item));
  }
}

// ReadPointData and WritePointData serve a field with no basis. With a negative `in_record` it is not in the records.
JIT_INLINE void ReadPointData(Point point, Restriction r, JIT_GLOBAL const CeedScalar *u, int in_record,
                              CeedScalar *r_values) {
  JIT_UNROLL for (int c = 0; c < r.num_comp; c++) {
    r_values[c] = in_record < 0 ? RestrictionRead(r, u, point.e, c, point.n) : point.s_record[in_record + c];
  }
}

JIT_INLINE void WritePointData(Point point, Scatter s, int in_record, const CeedScalar *r_values) {
  JIT_UNROLL for (int c = 0; c < s.r.num_comp; c++) {
    if (in_record >= 0) point.s_record[in_record + c] = r_values[c];
    else ScatterValue(s, point.e, c, point.n, s.v + RestrictionIndex(s.r, point.e, c, point.n), r_values[c]);
  }
}
