// What the generic kernels share. They take every size as an argument, so one compilation serves all operators.
#pragma once

#define GENERIC_THREADS 256
#define GENERIC_KERNEL(name) JIT_KERNEL(name, GENERIC_THREADS, 1)

// The parameters for a two-dimensional array, and its entry `i` of row `row`.
#define JIT_ROWS(name) JIT_GLOBAL CeedScalar *name, JitSize name##_offset, JitSize name##_stride
#define JIT_ROW_ENTRY(name, row, i) name[name##_offset + (row)*name##_stride + (i)]

JIT_INLINE JitSize JitGlobalThread(void) { return (JitSize)JIT_BLOCK * JIT_NUM_THREADS + JIT_THREAD; }

// Moves the `size` values of one point between a column of an array and a private array.
JIT_INLINE void JitLoadPoint(int size, JIT_GLOBAL const CeedScalar *column, JitSize stride, CeedScalar *r_values) {
  JIT_UNROLL for (int k = 0; k < size; k++) r_values[k] = column[k * stride];
}

JIT_INLINE void JitStorePoint(int size, const CeedScalar *r_values, JIT_GLOBAL CeedScalar *column, JitSize stride) {
  JIT_UNROLL for (int k = 0; k < size; k++) column[k * stride] = r_values[k];
}
