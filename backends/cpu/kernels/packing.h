// Kernels that pack point data into constants or floats, and that unpack it for a batch.
#pragma once

#include <float.h>
#include <math.h>

#include "backends/cpu/kernels/transfer.h"

#ifdef CEED_SCALAR_IS_FP32
#define SMALLEST_NORMAL FLT_MIN
#else
#define SMALLEST_NORMAL DBL_MIN
#endif

INLINE Lanes Choose(LaneMask mask, Lanes a, Lanes b) { return (Lanes)((mask & (LaneMask)a) | (~mask & (LaneMask)b)); }
INLINE Lanes Magnitude(Lanes v) { return (Lanes)((LaneMask)v & ~(LaneMask)(-(Lanes){0})); }

INLINE bool AnyLane(LaneMask mask) {
  LaneBits any = 0;

  UNROLLED for (int l = 0; l < LANES; l++) any |= mask[l];
  return any;
}

// What is known of one component, with an element in each lane.
typedef struct {
  Lanes low, high;  // Of the entries over their factors.
  Lanes norm;       // The sum of the entries' magnitudes, which shows zeros and anything that is not finite.
} Spread;

INLINE void IncludePoints(int size, const PointForm *form, const CeedScalar *const *starts, CeedSize q,
                          Spread *spread) {
  const CeedScalar *sources[LANES];
  Lanes             v[MAX_LANE_PIECE];

  UNROLLED for (int l = 0; l < LANES; l++) sources[l] = starts[l] + q * form->point_stride;
  LoadTransposed(size, sources, v);
  UNROLLED for (int j = 0; j < size; j++) {
    const Lanes ratio = v[j] * form->reciprocals[q + j];

    spread->low  = Choose(ratio < spread->low, ratio, spread->low);
    spread->high = Choose(ratio > spread->high, ratio, spread->high);
    spread->norm += Magnitude(v[j]);
  }
}

// The midpoint of the ratios fits whenever any constant does. Subnormal numbers round too coarsely to fit.
INLINE LaneMask Fits(const PointForm *form, Spread spread) {
  const Lanes least = Choose(spread.low > 0, spread.low, -spread.high);

  return (spread.norm == 0) |
         ((spread.norm < INFINITY) & (least < INFINITY) & (least * form->least_factor >= SMALLEST_NORMAL) &
          (spread.high - spread.low <= 2 * form->tolerance * least));
}

static void FindConstants(const PointForm *form, const CeedScalar *const *starts, CeedScalar *constants) {
  Spread   spread = {(Lanes){0} + INFINITY, (Lanes){0} - INFINITY, {0}};
  CeedSize q      = 0;

  for (; form->point_stride == 1 && q + MAX_LANE_PIECE <= form->num_points; q += MAX_LANE_PIECE) {
    IncludePoints(MAX_LANE_PIECE, form, starts, q, &spread);
    if (q == MAX_LANE_PIECE && !AnyLane(Fits(form, spread))) q = form->num_points;  // Curved elements show at once.
  }
  for (; q < form->num_points; q++) IncludePoints(1, form, starts, q, &spread);
  Store(constants, Choose(Fits(form, spread), spread.low - (spread.low - spread.high) / 2, (Lanes){0} + NAN));
}

static bool Narrow(CeedSize count, const CeedScalar *restrict from, float *restrict to) {
  LaneBits misfits = 0;

  for (CeedSize i = 0; i < count; i++) {
    const CeedScalar size = from[i] < 0 ? -from[i] : from[i];

    to[i] = (float)from[i];
    misfits |= ((size > 0) & (size < FLT_MIN)) | ((size > FLT_MAX) & (size < INFINITY));
  }
  return !misfits;
}

// Stores the products of each component's constant with the factors, for a single element.
INLINE void BroadcastRows(const Step *step, const CeedScalar *constants, CeedScalar *out) {
  const CeedScalar *factors = step->data;
  const CeedSize    length  = step->inner;

  for (CeedSize c = 0; c < step->outer; c++, out += length) {
    const CeedScalar constant = constants[c];
    CeedSize         q        = 0;

    for (; q + 4 * LANES <= length; q += 4 * LANES) {
      UNROLLED for (int j = 0; j < 4 * LANES; j += LANES) Store(out + q + j, constant * Load(factors + q + j));
    }
    ROLLED for (; q < length; q += LANES) StoreUpTo(out + q, length - q, constant * LoadUpTo(factors + q, length - q));
  }
}

// The same for an element in each lane.
INLINE void BroadcastLanes(CeedSize width, const Step *step, const CeedScalar *constants, CeedScalar *out) {
  const CeedScalar *factors = step->data;
  const CeedSize    length  = step->inner;

  for (CeedSize c = step->outer; c > 0; c--, constants += width, out += length * width) {
    for (CeedSize e = 0; e < width; e += LANES) {
      const Lanes constant = Load(constants + e);

      _Pragma("GCC unroll 4") for (CeedSize q = 0; q < length; q++) Store(out + q * width + e, constant * factors[q]);
    }
  }
}

// The usual width is a literal, so that its stores need no arithmetic on addresses.
static void Broadcast(const Step *step, Batch *batch) {
  const CeedScalar *constants = StepInput(step, batch);
  CeedScalar       *out       = StepOutput(step, batch);

  if (step->in_stride == 1) BroadcastRows(step, constants, out);
  else if (step->in_stride == LANES) BroadcastLanes(LANES, step, constants, out);
  else BroadcastLanes(step->in_stride, step, constants, out);
}

INLINE void WidenRows(Ranges shape, const float *from, CeedScalar *to, PrefetchCursor cursor) {
  for (CeedSize k = shape.count; k > 0; k--, from += shape.stride, to += shape.size) {
    CeedSize i = 0;

    for (; i + 4 * LANES <= shape.size; i += 4 * LANES) {
      Prefetch(&cursor);
      UNROLLED for (int j = 0; j < 4 * LANES; j += LANES) Store(to + i + j, Widen(from + i + j));
    }
    ROLLED for (; i + LANES <= shape.size; i += LANES) Store(to + i, Widen(from + i));
    ROLLED for (; i < shape.size; i++) to[i] = from[i];
  }
}

static void WidenRanges(const Ranges *shape, const CeedInt *elements, const float *from, CeedScalar *to,
                        PrefetchCursor cursor) {
  if (shape->width == 1) WidenRows(*shape, from + ElementAt(elements, 0) * shape->elem_stride, to, cursor);
  else if (elements) GatherRangesOf(true, *shape, elements, from, to, cursor);
  else GatherRangesOf(true, *shape, NULL, from, to, cursor);
}

// A sum of magnitudes is NaN only if one of them is.
static bool HasNan(CeedSize count, const CeedScalar *values) {
  const CeedSize whole = count & -LANES;
  Lanes          sums  = whole < count ? Magnitude(LoadUpTo(values + whole, count - whole)) : (Lanes){0};

  for (CeedSize i = 0; i < whole; i += LANES) sums += Magnitude(Load(values + i));
  return AnyLane(sums != sums);  // NOLINT(misc-redundant-expression)
}
