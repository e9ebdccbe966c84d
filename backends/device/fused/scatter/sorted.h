// An order for a batch's atomic sums that touches few sectors of memory; jit-source/fused/sorted_scatter.h explains its
// use.
#pragma once

#include "core/analysis/element_order.h"

// Two nodes of a batch, counted straight through its elements, that usually are one node of the mesh.
typedef struct {
  int first, second;  // The second may be NO_NODE.
} NodePair;
enum { NO_NODE = -1 };

typedef struct {
  NodePair *pairs;  // Each node of a batch is in one. The caller frees them.
  int       count;
} SortedScatter;

// Takes the sorted from a sample of the batches of `rstr`, which must have offsets and at least one full batch.
int FindSortedScatter(Ceed ceed, CeedElemRestriction rstr, const ElementOrder *element_order, int batch_size,
                      SortedScatter *sorted);
