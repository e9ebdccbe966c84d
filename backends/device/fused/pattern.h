// An order for a batch's atomic sums that touches few sectors of memory; jit-source/pattern.h explains its use.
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
} Pattern;

// Takes the pattern from a sample of the batches of `rstr`, which must have offsets and at least one full batch.
int FindPattern(Ceed ceed, CeedElemRestriction rstr, const ElementOrder *route, int batch_size, Pattern *pattern);
