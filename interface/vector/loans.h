// Locking all the vectors of a call at once.
#pragma once

#include "interface/vector/vector.h"

typedef struct {
  CeedVector vec;  // NULL to skip this loan.
  Access     access;
  void      *address;  // The address of the pointer that receives the array.
} VectorLoan;

// Acquires every vector for a backend of `ceed`, or none. Only readers may overlap.
int VectorsAcquire(Ceed ceed, int count, const VectorLoan *loans);

// Releases every vector, and returns `err` or else the first error of a release.
int VectorsRelease(int count, const VectorLoan *loans, int err);
