// Point data that is read from the smaller forms of core/packing.h.
#pragma once

#include "jit-source/fused/point_data.h"

// The members of the format, and `num_constants`, are literals. An array that the format does not use is null.
typedef struct JIT_BY_VALUE {
  Restriction                  r;  // Strided.
  ComponentMask                per_element, weighted;
  bool                         has_exceptions, is_single;
  int                          num_constants;
  JIT_GLOBAL const CeedScalar *values;
  JIT_GLOBAL const float      *floats;
  JIT_GLOBAL const CeedScalar *constants, *weights;
} PackedData;

JIT_INLINE bool IsException(CeedScalar factor) { return factor != factor; }

JIT_INLINE void PrefetchConstants(Batch batch, PackedData data) {
  const Restriction r = {RESTRICTION_STRIDED, ORIENTATION_NONE, 1, data.num_constants, 0, 1, data.num_constants};

  PrefetchPoints(batch, r, data.constants, sizeof *data.constants, 1, 0);
}

// Takes the place of PrefetchConstants where an element's component is one range. An exception would otherwise keep its
// block waiting for memory twice: for its constant, and then for its values.
JIT_INLINE void PrefetchExceptions(Batch batch, PackedData data) {
  JIT_UNROLL for (int round = 0; round < BatchNumRounds(batch, batch.size * data.num_constants); round++) {
    const unsigned item = (round + 1) * batch.num_threads - 1 - JIT_THREAD, i = item % data.num_constants;

    if (item >= batch.num_live * data.num_constants) continue;
    const int e = BatchElement(batch, item / data.num_constants);

    if (!IsException(data.constants[(JitSize)e * data.num_constants + i])) continue;
    const JitSize first = RestrictionIndex(data.r, e, NthComponent(data.per_element, i), 0);

    if (data.is_single) JitPrefetchRange(data.floats + first, data.r.elem_size * sizeof *data.floats);
    else JitPrefetchRange(data.values + first, data.r.elem_size * sizeof *data.values);
  }
}

JIT_INLINE void ReadConstants(Batch batch, Column column, PackedData data, CeedScalar *r_constants) {
  const JitSize first = (JitSize)BatchElement(batch, column.e) * data.num_constants;

  JIT_UNROLL for (int i = 0; i < data.num_constants; i++) r_constants[i] = JitLoadNow(data.constants + first + i);
}

// Where a thread takes single points, it would wait for the constants at each. These two fetch them once for the batch.
JIT_INLINE void ShareConstants(Batch batch, PackedData data, JIT_SHARED CeedScalar *s_constants) {
  const int count = batch.size * data.num_constants;

  JIT_UNROLL for (int round = 0; round < BatchNumRounds(batch, count); round++) {
    const unsigned item = BatchItem(batch, round), e = item / data.num_constants;
    const JitSize  first = (JitSize)BatchElement(batch, e < batch.num_live ? e : 0) * data.num_constants;

    if (BatchHasItem(batch, round, count))
      JitCopyToShared(data.constants + first + item % data.num_constants, s_constants + item);
  }
}

JIT_INLINE void ReadSharedConstants(Column column, PackedData data, JIT_SHARED const CeedScalar *s_constants,
                                    CeedScalar *r_constants) {
  JIT_UNROLL for (int i = 0; i < data.num_constants; i++) r_constants[i] =
      s_constants[column.e * data.num_constants + i];
}

// What is stored for component `c` at point `k` of the column, if `is_needed`; otherwise `value`.
JIT_INLINE CeedScalar ReadStored(Batch batch, Column column, int k, PackedData data, int c, bool is_needed,
                                 CeedScalar value) {
  const JitSize first = RestrictionIndex(data.r, BatchElement(batch, column.e), c, column.q),
                step  = k * column.step * data.r.node_stride;

  if (!IsReadOnce(batch, data.r)) {
    return !is_needed ? value : data.is_single ? data.floats[first + step] : data.values[first + step];
  }
  if (!data.is_single) return JitLoadOnceIf(is_needed, data.values + first + step, value);
  const float stored = JitLoadFloatOnceIf(is_needed, data.floats + first + step, 0);

  return is_needed ? stored : value;
}

// ReadPoint, with the constants of the column's element.
JIT_INLINE void ReadPackedPoint(Batch batch, Column column, int k, PackedData data, const CeedScalar *r_constants,
                                CeedScalar *r_values) {
  const CeedScalar weight = data.weighted ? data.weights[column.q + k * column.step] : 1;

  JIT_UNROLL for (int c = 0; c < data.r.num_comp; c++) {
    const bool       is_stored = !HasComponent(data.per_element, c);
    const CeedScalar factor    = is_stored ? 0 : *r_constants++;

    r_values[c] = HasComponent(data.weighted, c) ? factor * weight : factor;
    if (is_stored || data.has_exceptions) {
      r_values[c] = ReadStored(batch, column, k, data, c, is_stored || IsException(factor), r_values[c]);
    }
  }
}
