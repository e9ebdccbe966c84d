#include "core/interleaving.h"

#include <string.h>

static void InterleaveBatch(Interleaving layout, bool undoes, const CeedScalar *restrict from,
                            CeedScalar *restrict to) {
  const CeedSize size = layout.plane_size, elem_size = InterleavingBatchSize(layout) / layout.width;

  for (CeedSize row = 0; row < (CeedSize)layout.num_planes * layout.num_comp; row++) {
    const CeedSize plane = row / layout.num_comp, comp = row % layout.num_comp;

    for (CeedSize q = 0, mixed = row * size * layout.width; q < size; q++) {
      for (CeedSize e = 0, plain = (comp * layout.num_planes + plane) * size + q; e < layout.width;
           e++, mixed++, plain += elem_size) {
        if (undoes) to[plain] = from[mixed];
        else to[mixed] = from[plain];
      }
    }
  }
}

void InterleaveValues(Interleaving layout, bool undoes, CeedScalar *values, CeedScalar *spare) {
  const CeedSize size = InterleavingBatchSize(layout);

  for (CeedInt batch = 0; batch < layout.num_batches; batch++, values += size) {
    memcpy(spare, values, size * sizeof *values);
    InterleaveBatch(layout, undoes, spare, values);
  }
}
