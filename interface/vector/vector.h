// The structure of a vector, its sentinels, and tests of its state.
#pragma once

#include "core/mirror.h"
#include "core/object.h"

typedef struct PackedCopy PackedCopy;

// For interleaved.c: the reads that the present layout has served, those since it was lost, and how many more to await.
typedef struct {
  int64_t num_served, num_waited, wait;
} InterleavingHistory;

struct CeedVector_private {
  struct CeedObject_private object;
  CeedSize                  length;
  Mirror                    values;
  InterleavingHistory       history;
  bool                      is_exposed;  // The program, another Ceed, or a second reader has had the array.
  uint64_t                  state;       // Odd while a writer holds the vector.
  int64_t                   num_readers;
  uint64_t                  fingerprint;    // Under memcheck, a hash of the values that readers hold.
  PackedCopy               *packed_copies;  // A list. Each copy goes with its last user, and so before the vector.
};

#define MAX_VECTOR_LENGTH (PTRDIFF_MAX / (CeedSize)sizeof(CeedScalar))

static inline bool VectorHasWriter(CeedVector vec) { return vec->state & 1; }
static inline bool VectorHasValues(CeedVector vec) { return !vec->length || MirrorIsValid(&vec->values); }

// Whether two vectors are one, or have memory in common. The library's own allocations never do.
static inline bool VectorsOverlap(CeedVector a, CeedVector b) {
  if (a == b) return true;
  return (MirrorIsBorrowed(&a->values) || MirrorIsBorrowed(&b->values)) && MirrorsOverlap(&a->values, &b->values, NULL);
}

// Raises an error that names the argument `name` unless `vec` is a vector of at least `length` entries.
int VectorCheckLength(Ceed ceed, CeedVector vec, const char *name, CeedSize length);
