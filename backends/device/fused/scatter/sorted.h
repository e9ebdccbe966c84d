// The sorted scatter: an order for a batch's atomicAdds that touches few sectors. jit-source/fused/sorted_scatter.h
// explains its use.
#pragma once

#include "backends/device/fused/plan.h"

// Where a batch's nodes lie in shared memory. An element has rows of `row_length` nodes, and planes of as many rows.
typedef struct {
  int row_length, row_stride, plane_stride, elem_stride;
} NodePlaces;

// Gives output `index` a sorted scatter, if it has offsets, atomic sums and at least one full batch. The kernel must
// apply any orientation before it.
int FusedSortScatter(FusedPlan *plan, int index, NodePlaces places);

// Declares the sorted scatter of output `index`, and issues its loads. The kernel must have `nodes<number>`.
void EmitPairLookups(const FusedPlan *plan, int index, Text *source);
