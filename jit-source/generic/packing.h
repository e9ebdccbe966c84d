// The generic kernels that make the smaller forms of point data (core/packing.h). A block that finds a misfit sets the
// flag with its number modulo `num_flags`, since stores to a single flag would queue up.
#pragma once

#include "jit-source/common/components.h"
#include "jit-source/generic/rows.h"

// A thread loads this many entries before it uses any, which keeps enough loads in flight to fill the memory bus.
#define PACKING_BATCH 8

// The part of the tolerance that is set aside for the rounding of a quotient and of a product.
#define ROUNDING_SHARE (1.0f / 128)

typedef struct {
  CeedScalar low, high;
} Interval;

JIT_INLINE Interval Widened(Interval interval, CeedScalar low, CeedScalar high) {
  const Interval wider = {low < interval.low ? low : interval.low, high > interval.high ? high : interval.high};

  return wider;
}

// The range of value / weight over the points `first`, `first + step` and so on. It is unbounded if a quotient does not
// give its value back, as with a NaN, a weight of zero or an underflow.
JIT_INLINE Interval RangeOfQuotients(JIT_GLOBAL const CeedScalar *row, JitSize node_stride, int first, int step,
                                     int num_points, bool is_weighted, JIT_GLOBAL const CeedScalar *weights,
                                     CeedScalar tolerance) {
  Interval range = {INFINITY, -INFINITY};

  JIT_ROLLED for (; first < num_points; first += PACKING_BATCH * step) {
    CeedScalar r_values[PACKING_BATCH], r_weights[PACKING_BATCH];

    JIT_UNROLL for (int k = 0; k < PACKING_BATCH; k++) {
      const int q = first + k * step < num_points ? first + k * step : first;

      r_values[k]  = row[q * node_stride];
      r_weights[k] = is_weighted ? weights[q] : 1;
    }
    JIT_UNROLL for (int k = 0; k < PACKING_BATCH; k++) {
      const CeedScalar value = r_values[k], quotient = is_weighted ? value / r_weights[k] : value;
      const bool       is_exact = fabs(quotient * r_weights[k] - value) <= ROUNDING_SHARE * tolerance * fabs(value);

      range = Widened(range, quotient, is_exact ? quotient : INFINITY);
    }
  }
  return range;
}

// The middle of the range, if that is within the tolerance of both ends; otherwise NaN.
JIT_INLINE CeedScalar ConstantWithin(Interval range, CeedScalar tolerance) {
  const CeedScalar middle = range.low + (range.high - range.low) / 2, share = (1 - 2 * ROUNDING_SHARE) * tolerance;

  return middle - range.low <= share * fabs(range.low) && range.high - middle <= share * fabs(range.high) ? middle
                                                                                                          : NAN;
}

// Fills a table that has a row for each of `count` elements and a column for each of `components`; with `tries_both` it
// has two for each, of which the second is weighted. A block takes one column, with 2^log_width threads for an entry.
GENERIC_KERNEL(FitConstants)
(JIT_GLOBAL const CeedScalar *JIT_RESTRICT values, JitSize node_stride, JitSize comp_stride, JitSize elem_stride,
 int num_points, int count, int log_width, JitSize components, JitSize weighted, int tries_both, int num_columns,
 JIT_GLOBAL const CeedScalar *JIT_RESTRICT weights, CeedScalar tolerance, JIT_GLOBAL CeedScalar *JIT_RESTRICT constants,
 JIT_GLOBAL int *JIT_RESTRICT flags, int num_flags) {
  JIT_SHARED_MEMORY(2 * GENERIC_THREADS);
  const int  width = 1 << log_width, num_rows = GENERIC_THREADS >> log_width, column = JIT_BLOCK % num_columns;
  const int  first = JIT_BLOCK / num_columns * num_rows, c = NthComponent(components, column >> tries_both);
  const int  row = JIT_THREAD >> log_width, lane = JIT_THREAD & (width - 1);
  const bool is_weighted = HasComponent(weighted, c) && (!tries_both || column % 2);
  Interval   range =
      RangeOfQuotients(values + c * comp_stride + (row < count - first ? first + row : first) * elem_stride,
                       node_stride, lane, width, num_points, is_weighted, weights, tolerance);

  s_memory[JIT_THREAD]                   = range.low;
  s_memory[GENERIC_THREADS + JIT_THREAD] = range.high;
  JIT_BARRIER();
  if (JIT_THREAD >= num_rows || JIT_THREAD >= count - first) return;
  range.low  = INFINITY;
  range.high = -INFINITY;
  JIT_ROLLED for (int i = JIT_THREAD * width; i < (JIT_THREAD + 1) * width; i++) {
    range = Widened(range, s_memory[i], s_memory[GENERIC_THREADS + i]);
  }
  const CeedScalar fitted = ConstantWithin(range, tolerance);

  constants[(JitSize)(first + JIT_THREAD) * num_columns + column] = fitted;
  if (fitted != fitted && num_flags) flags[JIT_BLOCK % num_flags] = 1;
}

GENERIC_KERNEL(Narrow)
(JIT_GLOBAL const CeedScalar *JIT_RESTRICT values, JitSize length, JIT_GLOBAL float *JIT_RESTRICT floats,
 JIT_GLOBAL int *JIT_RESTRICT flags, int num_flags) {
  const JitSize first = (JitSize)JIT_BLOCK * GENERIC_THREADS * PACKING_BATCH + JIT_THREAD;
  CeedScalar    r_values[PACKING_BATCH];
  bool          all_fit = true;

  JIT_UNROLL for (int k = 0; k < PACKING_BATCH; k++) {
    r_values[k] = first + k * GENERIC_THREADS < length ? values[first + k * GENERIC_THREADS] : 0;
  }
  JIT_UNROLL for (int k = 0; k < PACKING_BATCH; k++) {
    const CeedScalar size = fabs(r_values[k]);

    if ((size > FLT_MAX && size < INFINITY) || (size > 0 && size < FLT_MIN)) all_fit = false;
    if (first + k * GENERIC_THREADS < length) floats[first + k * GENERIC_THREADS] = (float)r_values[k];
  }
  if (!all_fit) flags[JIT_BLOCK % num_flags] = 1;
}
