// The generic kernels for vector arithmetic. The enumerations must match core/backend.h.
#pragma once

#include "jit-source/generic/rows.h"

enum { UPDATE_FILL, UPDATE_COPY, UPDATE_SCALE, UPDATE_AXPBY, UPDATE_MULTIPLY, UPDATE_RECIPROCAL, UPDATE_FILTER };
enum { REDUCTION_SUM_ABS, REDUCTION_MAX_ABS, REDUCTION_DOT };

// A thread loads this many entries before it uses any, which keeps enough loads in flight to fill the memory bus.
#define VECTOR_BATCH 4

JIT_INLINE CeedScalar Updated(int kind, CeedScalar alpha, CeedScalar beta, CeedScalar x, CeedScalar y, CeedScalar w) {
  switch (kind) {
    case UPDATE_FILL: return alpha;
    case UPDATE_COPY: return x;
    case UPDATE_SCALE: return alpha * w;
    case UPDATE_AXPBY: return alpha * x + beta * w;
    case UPDATE_MULTIPLY: return x * y;
    case UPDATE_RECIPROCAL: return fabs(w) > alpha ? 1 / w : w;
    default: return fabs(w) <= alpha ? 0 : w;
  }
}

GENERIC_KERNEL(Update)
(int kind, JitSize start, JitSize step, JitSize count, CeedScalar alpha, CeedScalar beta,
 JIT_GLOBAL const CeedScalar *x, JIT_GLOBAL const CeedScalar *y, JIT_GLOBAL CeedScalar *w) {
  const JitSize first   = (JitSize)JIT_BLOCK * GENERIC_THREADS * VECTOR_BATCH + JIT_THREAD;
  const bool    reads_y = kind == UPDATE_MULTIPLY;
  const bool    reads_x = reads_y || kind == UPDATE_COPY || kind == UPDATE_AXPBY;
  const bool    reads_w = !reads_y && kind != UPDATE_COPY && kind != UPDATE_FILL;
  CeedScalar    r_x[VECTOR_BATCH], r_y[VECTOR_BATCH], r_w[VECTOR_BATCH];

  JIT_UNROLL for (int k = 0; k < VECTOR_BATCH; k++) {
    const JitSize i = first + k * GENERIC_THREADS;

    r_x[k] = i < count && reads_x ? x[start + i * step] : 0;
    r_y[k] = i < count && reads_y ? y[start + i * step] : 0;
    r_w[k] = i < count && reads_w ? w[start + i * step] : 0;
  }
  JIT_UNROLL for (int k = 0; k < VECTOR_BATCH; k++) {
    const JitSize i = first + k * GENERIC_THREADS;

    if (i < count) w[start + i * step] = Updated(kind, alpha, beta, r_x[k], r_y[k], r_w[k]);
  }
}

// Unlike fmax, this keeps a NaN.
JIT_INLINE CeedScalar Combined(int kind, CeedScalar a, CeedScalar b) {
  return kind != REDUCTION_MAX_ABS ? a + b : a > b || a != a ? a : b;
}

// Gives one partial result for each block. The order of the sums depends only on the length and the grid.
GENERIC_KERNEL(Reduce)
(int kind, JitSize length, JIT_GLOBAL const CeedScalar *x, JIT_GLOBAL const CeedScalar *y,
 JIT_GLOBAL CeedScalar *partials) {
  JIT_SHARED_MEMORY(GENERIC_THREADS);
  const JitSize num_threads = (JitSize)JIT_NUM_BLOCKS * GENERIC_THREADS;
  CeedScalar    r_total     = 0;

  for (JitSize first = JitGlobalThread(); first < length; first += VECTOR_BATCH * num_threads) {
    CeedScalar r_x[VECTOR_BATCH], r_y[VECTOR_BATCH];

    JIT_UNROLL for (int k = 0; k < VECTOR_BATCH; k++) {
      const JitSize i = first + k * num_threads;

      r_x[k] = i < length ? x[i] : 0;
      r_y[k] = i < length && kind == REDUCTION_DOT ? y[i] : 0;
    }
    JIT_UNROLL for (int k = 0; k < VECTOR_BATCH; k++) {
      r_total = Combined(kind, r_total, kind == REDUCTION_DOT ? r_x[k] * r_y[k] : fabs(r_x[k]));
    }
  }
  s_memory[JIT_THREAD] = r_total;
  for (int width = GENERIC_THREADS / 2; width > 0; width /= 2) {
    JIT_BARRIER();
    if (JIT_THREAD < width) s_memory[JIT_THREAD] = Combined(kind, s_memory[JIT_THREAD], s_memory[JIT_THREAD + width]);
  }
  if (JIT_THREAD == 0) partials[JIT_BLOCK] = s_memory[0];
}

GENERIC_KERNEL(CopyRows)(JitSize count, JitSize row_length, JIT_ROWS(u), JIT_ROWS(v)) {
  const JitSize t = JitGlobalThread(), row = t / row_length, i = t % row_length;

  if (t < count) JIT_ROW_ENTRY(v, row, i) = JIT_ROW_ENTRY(u, row, i);
}
