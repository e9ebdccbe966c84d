// The cache lines of an L-vector that a batch finds evicted, though they are not new: it comes back to them after a
// long time, as at the face between two layers of elements. No stream covers them, so they are prefetched from a list.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "backends/cpu/tuning.h"

// The indices that the batches read: [batch][vector of elements][piece][lane].
typedef struct {
  const Pieces   *pieces;
  CeedInt         lanes;
  const uint32_t *offsets, *running_max;
} PieceTable;

// All zeros describe a restriction with too few of them to repay the prefetching.
typedef struct {
  CeedSize *starts;  // Of each batch in `lines`, and then their end.
  uint32_t *lines;   // The index of a value that is needed in each, which holds however the array is aligned.
} EvictedLines;

// After a failure, `evicted` must still be freed.
int  EvictedLinesCreate(CeedElemRestriction rstr, const PieceTable *table, const PrefetchTuning *tuning,
                        EvictedLines *evicted);
void EvictedLinesFree(EvictedLines *evicted);
