// The sorted scatter: an order for a batch's atomicAdds that touches few sectors. jit-source/fused/sorted_scatter.h
// explains its use.
#pragma once

#include "core/analysis/element_order.h"

// Two nodes of a batch, counted straight through its elements, that usually are one node of the mesh.
typedef struct {
  int first, second;  // The second may be NO_NODE.
} NodePair;
enum { NO_NODE = -1 };

typedef struct {
  NodePair *pairs;  // Each node of a batch is in one pair. The caller frees the array.
  int       count;
} SortedScatter;

// Chooses the order from a sample of the batches of `rstr`, which must have offsets and at least one full batch.
int FindSortedScatter(Ceed ceed, CeedElemRestriction rstr, const ElementOrder *element_order, int batch_size,
                      SortedScatter *sorted);
