// Point data in the order in which a batch with an element in each lane reads it. The values are permuted where they
// lie, each batch within itself, so this form takes no more memory and can be undone.
#pragma once

#include "core/error.h"

// Elements that were [component][plane][point] become batches that are [plane][component][point][element].
// Elements after the last batch stay as they are.
typedef struct {
  CeedInt num_batches, width, num_comp, num_planes, plane_size;
} Interleaving;

static inline CeedSize InterleavingBatchSize(Interleaving layout) {
  return (CeedSize)layout.width * layout.num_comp * layout.num_planes * layout.plane_size;
}

static inline bool InterleavingsEqual(Interleaving a, Interleaving b) {
  return a.num_batches == b.num_batches && a.width == b.width && a.num_comp == b.num_comp &&
         a.num_planes == b.num_planes && a.plane_size == b.plane_size;
}

// Permutes the values, or with `undoes` puts them back. `spare` has room for a batch.
void InterleaveValues(Interleaving layout, bool undoes, CeedScalar *values, CeedScalar *spare);
