// Finds the cache lines of an L-vector that were evicted before a batch returns to them, as at the face between two
// layers of elements. No stream covers these lines, so they are prefetched from a list.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "backends/cpu/tuning.h"

// The indices that the batches read: [batch][vector of elements][piece][lane].
typedef struct {
  const Pieces   *pieces;
  CeedInt         lanes;
  const uint32_t *offsets, *running_max;
} PieceTable;

// Both arrays are NULL if a restriction has too few evicted lines to repay the prefetching.
typedef struct {
  CeedSize *starts;  // Where each batch starts in `lines`, followed by the total count.
  // For each line, the index of a value that the batch needs, so the array's alignment does not matter.
  uint32_t *lines;
} EvictedLines;

// After a failure, `evicted` must still be freed.
int  EvictedLinesCreate(CeedElemRestriction rstr, const PieceTable *table, const PrefetchTuning *tuning,
                        EvictedLines *evicted);
void EvictedLinesFree(EvictedLines *evicted);
