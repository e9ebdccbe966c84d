// Kernels that are plain loops along rows: copying, zeroing, interlacing and scaling.
#pragma once

#include "backends/cpu/kernels/lanes.h"

static void Copy(const Step *step, Batch *batch) {
  const CeedScalar *restrict in = StepInput(step, batch);
  CeedScalar *restrict out      = StepOutput(step, batch);
  const CeedSize count          = step->outer * step->inner;

  if (!step->add) memcpy(out, in, count * sizeof *out);
  else
    for (CeedSize i = 0; i < count; i++) out[i] += in[i];
}

// Copies `length` values, at most a vector's worth, of each row.
INLINE void CopyColumn(RowCopy copy, CeedSize length, bool pads, const CeedScalar *from, CeedScalar *to) {
  for (CeedSize r = copy.count; r > 0; r--, from += copy.from_stride, to += copy.to_stride) {
    const Lanes v = LoadUpTo(from, length);

    StoreUpTo(to, pads ? LANES : length, copy.add ? LoadUpTo(to, length) + v : v);
  }
}

// Rows are either many and short, or few and long; the inner loop runs along the longer side.
static void CopyRows(const RowCopy *rows, const CeedScalar *from, CeedScalar *to) {
  const RowCopy  copy  = *rows;
  const CeedSize whole = copy.length & -LANES;

  if (copy.count * LANES < whole) {
    const RowCopy along = {whole / LANES, .from_stride = LANES, .to_stride = LANES, .add = copy.add};

    for (CeedSize r = 0; r < copy.count; r++)
      CopyColumn(along, LANES, false, from + r * copy.from_stride, to + r * copy.to_stride);
  } else {
    for (CeedSize j = 0; j < whole; j += LANES) CopyColumn(copy, LANES, false, from + j, to + j);
  }
  for (CeedSize j = whole; j < SizeMax(copy.length, copy.padded_length); j += LANES) {
    CopyColumn(copy, j < copy.length ? copy.length - j : 0, j < copy.padded_length, from + SizeMin(j, copy.length),
               to + j);
  }
}

// HIDE_ADDRESS stops the compiler from turning the loops into a call of memset.
INLINE void ZeroRange(CeedScalar *values, CeedSize count, PrefetchCursor *cursor) {
  for (; count >= 4 * LANES; count -= 4 * LANES, values += 4 * LANES) {
    HIDE_ADDRESS(values);
    if (cursor) Prefetch(cursor);
    UNROLLED for (int k = 0; k < 4; k++) Store(values + k * LANES, (Lanes){0});
  }
  for (; count >= LANES; count -= LANES, values += LANES) {
    HIDE_ADDRESS(values);
    Store(values, (Lanes){0});
  }
  if (count) StoreFirst(values, (int)count, (Lanes){0});
}

static void Zero(CeedScalar *values, CeedSize count) { ZeroRange(values, count, NULL); }

static void ZeroAndPrefetch(CeedScalar *values, CeedSize count, PrefetchCursor *shared_cursor) {
  PrefetchCursor cursor = *shared_cursor;

  ZeroRange(values, count, &cursor);
  shared_cursor->next = cursor.next;
}

INLINE void Reorder(bool interlaces, CeedSize num_comp, CeedSize size, const CeedScalar *restrict in,
                    CeedScalar *restrict out) {
  _Pragma("omp simd") for (CeedSize n = 0; n < size; n++) {
    for (CeedSize c = 0; c < num_comp; c++) {
      if (interlaces) out[n * num_comp + c] = in[c * size + n];
      else out[c * size + n] = in[n * num_comp + c];
    }
  }
}

// A literal count of components turns the loop into shuffles.
INLINE void ReorderStep(bool interlaces, const Step *step, Batch *batch) {
  const CeedScalar *in  = StepInput(step, batch);
  CeedScalar       *out = StepOutput(step, batch);

  if (step->outer == 2) Reorder(interlaces, 2, step->inner, in, out);
  else if (step->outer == 3) Reorder(interlaces, 3, step->inner, in, out);
  else if (step->outer == 4) Reorder(interlaces, 4, step->inner, in, out);
  else Reorder(interlaces, step->outer, step->inner, in, out);
}

static void Interlace(const Step *step, Batch *batch) { ReorderStep(true, step, batch); }
static void Deinterlace(const Step *step, Batch *batch) { ReorderStep(false, step, batch); }

// The length is a multiple of LANES.
static void ScaleRows(CeedSize num_rows, CeedSize length, const CeedScalar *weights, CeedSize weight_stride,
                      const CeedScalar *rows, bool add, CeedScalar *out) {
  for (CeedSize r = 0; r < num_rows; r++, rows += length, out += length) {
    const CeedScalar weight = weights[r * weight_stride];

    for (CeedSize j = 0; j < length; j += LANES) {
      Store(out + j, add ? Load(out + j) + weight * Load(rows + j) : weight * Load(rows + j));
    }
  }
}
