// Vectors, as the rest of the interface uses them.
#pragma once

#include "core/mirror.h"
#include "core/object.h"

struct CeedVector_private {
  struct CeedObject_private object;
  CeedSize                  length;
  Mirror                    values;
  uint64_t                  state;  // Odd while a writer holds the vector.
  int64_t                   num_readers;
};

// Makes a vector without entering the public API.
int VectorCreate(Ceed ceed, CeedSize length, CeedVector *vec);

// Raises the error that VectorAcquire would for a lock or for missing data, and changes nothing. Check all vectors of
// a call first, so that a refusal leaves its outputs as they were.
int VectorCheckAccess(CeedVector vec, Access access);

// Locks `vec` for a backend of `ceed`, and stores its array in that backend's memory in the pointer at `address`.
// A vector of another Ceed is welcome if the two can share arrays, and an error otherwise.
int VectorAcquire(Ceed ceed, CeedVector vec, Access access, void *address);

// Ends VectorAcquire. The lock is always released; only bringing a borrowed host array up to date can fail.
int VectorRelease(CeedVector vec, Access access);
