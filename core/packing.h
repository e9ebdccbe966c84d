// Smaller forms of a passive input's point data. The vector keeps its own array, so any plan may still read that.
#pragma once

#include "core/restriction.h"

enum { MAX_PACKED_COMPONENTS = 64 };  // Later components stay stored at each point.

// How a plan reads one field. Bit c of a mask stands for component c. A zeroed format is the plain array.
typedef struct {
  uint64_t per_element;     // The component has one constant for each element.
  uint64_t weighted;        // Of those: its value is the constant times the point's quadrature weight.
  bool     has_exceptions;  // Some constants are NaN, and their elements read the component at each point.
  bool     is_single;       // What is read at each point comes from PackedArrays.floats.
} PointFormat;

// In the backend's memory.
typedef struct {
  const CeedScalar *constants;  // [element][component among per_element]
  const float      *floats;     // The vector's entries at their own indices.
} PackedArrays;

// A field with a strided restriction and no basis.
typedef struct {
  CeedElemRestriction rstr;
  const CeedScalar   *values;     // In the backend's memory.
  CeedBasis           weights;    // A basis with the operator's quadrature rule, or NULL.
  bool                may_guess;  // This is a copy's first sample, and its form need not depend on the values alone.
} PointData;

// For each component, the elements in which no entry is further than PACKING_TOLERANCE of itself from a form.
typedef struct {
  CeedInt constant[MAX_PACKED_COMPONENTS], weighted[MAX_PACKED_COMPONENTS];
} FitCounts;

// The promise is 1e-13. The rest is for rounding, since a kernel may multiply the weights in any order.
#define PACKING_TOLERANCE 0.99e-13

// A backend's passes over point data. Their results depend on the PointData alone, so that applies repeat bit for bit.
typedef struct {
  // Optional, and asked at each apply. Why all fields must now be read as given, or NULL.
  const char *(*objection)(Ceed ceed);
  // Counts the fits among the elements `i * step`, for i < count. `fits` starts from zero.
  int (*sample)(Ceed ceed, const PointData *data, CeedInt step, CeedInt count, FitCounts *fits);
  // Writes the constants of the format's components, and sets its `has_exceptions`.
  int (*compress)(Ceed ceed, const PointData *data, PointFormat *format, CeedScalar *constants);
  // Rounds `length` values to floats. `*all_fit` is false if one overflows, or is not zero and becomes subnormal.
  int (*narrow)(Ceed ceed, const CeedScalar *values, CeedSize length, float *floats, bool *all_fit);
  CeedSize least_bytes;  // A smaller field is compressed only on request.
} Packer;

// Constants must save this share of a field's entries. Less would not repay the pass over the data, a second kernel on
// a device, or on a CPU the loss of reading the rest where it lies.
#define LEAST_SAVING 0.2

static inline bool FormatIsPlain(PointFormat format) { return !format.per_element && !format.is_single; }
static inline bool HasComponent(uint64_t mask, CeedInt c) { return c < MAX_PACKED_COMPONENTS && (mask >> c & 1); }
static inline int  FormatNumConstants(PointFormat format) { return __builtin_popcountll(format.per_element); }

static inline bool FormatsEqual(PointFormat a, PointFormat b) {
  return a.per_element == b.per_element && a.weighted == b.weighted && a.has_exceptions == b.has_exceptions &&
         a.is_single == b.is_single;
}

// Whether a field of `num_comp` components has anything left to read at each point.
static inline bool FormatReadsPoints(PointFormat format, CeedInt num_comp) {
  return format.has_exceptions || FormatNumConstants(format) < num_comp;
}
