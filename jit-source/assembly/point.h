// The values of one point, for the kernels that probe a QFunction with unit inputs.
#pragma once

#include "jit-source/common/restriction.h"
#include "jit-source/generic/rows.h"

JIT_INLINE void AssemblyReadField(Restriction r, JIT_GLOBAL const CeedScalar *u, int e, int q, CeedScalar *r_field) {
  JIT_UNROLL for (int c = 0; c < r.num_comp; c++) r_field[c] = RestrictionRead(r, u, e, c, q);
}

// Sets entry `unit` of a field to one, if the field has such an entry, and all others to zero.
JIT_INLINE void AssemblySetEntry(int size, int unit, CeedScalar *r_field) {
  JIT_UNROLL for (int k = 0; k < size; k++) r_field[k] = k == unit ? 1 : 0;
}

// Stores a field in the assembled QFunction, from component `start` on.
JIT_INLINE void AssemblyStoreField(int size, const CeedScalar *r_field, Restriction r, int e, int start, int q,
                                   JIT_GLOBAL CeedScalar *assembled_qf) {
  JIT_UNROLL for (int k = 0; k < size; k++) assembled_qf[RestrictionIndex(r, e, start + k, q)] = r_field[k];
}
