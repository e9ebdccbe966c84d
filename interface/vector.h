// Vectors, as the rest of the interface uses them. None of these functions enters the public API.
#pragma once

#include "core/mirror.h"
#include "core/object.h"

struct CeedVector_private {
  struct CeedObject_private object;
  CeedSize                  length;
  Mirror                    values;
  uint64_t                  state;  // Odd while a writer holds the vector.
  int64_t                   num_readers;
  uint64_t                  fingerprint;  // Of the values that readers hold, on a resource that checks memory.
};

#define MAX_VECTOR_LENGTH (PTRDIFF_MAX / (CeedSize)sizeof(CeedScalar))

int VectorCreate(Ceed ceed, CeedSize length, CeedVector *vec);

static inline bool VectorHasWriter(CeedVector vec) { return vec->state & 1; }
static inline bool VectorHasValues(CeedVector vec) { return !vec->length || MirrorIsValid(&vec->values); }

// Whether two vectors are one, or have memory in common. The library's own allocations never do.
static inline bool VectorsOverlap(CeedVector a, CeedVector b) {
  if (a == b) return true;
  return (MirrorIsBorrowed(&a->values) || MirrorIsBorrowed(&b->values)) && MirrorsOverlap(&a->values, &b->values, NULL);
}

// Raises an error that names the argument `name` unless `vec` is a vector of at least `length` entries.
int VectorCheckLength(Ceed ceed, CeedVector vec, const char *name, CeedSize length);

// Raises the error that VectorAcquire would for a lock or for missing data, and changes nothing. Check all vectors of
// a call first, so that a refusal leaves its outputs as they were.
int VectorCheckAccess(CeedVector vec, Access access);
int VectorCheckLock(CeedVector vec, Access access);  // The first half of that.

// Whether the backend of `ceed` can work on the arrays of `vec`.
bool VectorIsInReach(Ceed ceed, CeedVector vec);

// Raises every refusal that VectorAcquire would, and allocates the storage. The values stay as they are.
int VectorPrepare(Ceed ceed, CeedVector vec, Access access);

// Locks `vec` for a backend of `ceed`, and stores its array in that backend's memory in the pointer at `address`.
// A vector of another Ceed is welcome if the two can share arrays, and an error otherwise.
int VectorAcquire(Ceed ceed, CeedVector vec, Access access, void *address);

// The same for host code, whatever the backend.
int VectorAcquireOnHost(CeedVector vec, Access access, void *address);

// Ends either. The lock is always released. Bringing a borrowed array up to date can fail, and a resource that checks
// memory reports values that changed under a reader.
int VectorRelease(CeedVector vec, Access access);

// Brings up to date the borrowed arrays in which callers expect a result without asking for it.
int VectorPublish(CeedVector vec);

// Arithmetic on whole vectors. It checks locks and data, but not lengths: the first vector sets the count.
int VectorFill(CeedVector vec, CeedScalar value);
int VectorAssign(CeedVector to, CeedVector from);  // Also between any two contexts.
int VectorReciprocal(CeedVector vec);

// Prints all of the vector, as CeedObjectView does.
int VectorView(CeedObject object, FILE *stream);
