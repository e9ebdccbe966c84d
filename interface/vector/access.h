// Lending a vector's arrays, and lending it arrays: the locks, the state counter and the checks of memcheck.
#pragma once

#include "interface/vector/vector.h"

// Raises the error that VectorAcquire would for a lock or for missing data, and changes nothing. Check all vectors of
// a call first, so that a refusal leaves its outputs as they were.
int VectorCheckAccess(CeedVector vec, Access access);

int VectorCheckLock(CeedVector vec, Access access);  // Checks only the lock.

// Whether the backend of `ceed` can work on the arrays of `vec`.
bool VectorIsInReach(Ceed ceed, CeedVector vec);

// Raises every refusal that VectorAcquire would, and allocates the storage. The values stay as they are.
int VectorPrepare(Ceed ceed, CeedVector vec, Access access);

// Locks `vec` for a backend of `ceed`, and stores its array in that backend's memory in the pointer at `address`.
// A vector of another Ceed is accepted if the two can share arrays, and is an error otherwise.
int VectorAcquire(Ceed ceed, CeedVector vec, Access access, void *address);

// Locks `vec`, and stores its host array in the pointer at `address`, whatever the backend.
int VectorAcquireOnHost(CeedVector vec, Access access, void *address);

// Ends VectorAcquire or VectorAcquireOnHost, and always releases the lock. Bringing a borrowed array up to date can
// fail, and memcheck reports values that changed under a reader.
int VectorRelease(CeedVector vec, Access access);

// Brings up to date the borrowed arrays in which callers expect a result without asking for it.
int VectorPublish(CeedVector vec);
