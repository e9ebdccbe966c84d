// Adding to an array that the caller's own threads share. A client may give each of its OpenMP threads a Ceed, and let
// all of them add to one borrowed array at once.
#pragma once

#include <ceed/types.h>

// True inside an OpenMP parallel region, where a host backend must start no threads and add atomically. It also works
// if the library was built without OpenMP.
bool IsInParallelRegion(void);

static inline void AtomicAdd(CeedScalar *sum, CeedScalar term) {
  CeedScalar seen, updated;

  __atomic_load(sum, &seen, __ATOMIC_RELAXED);
  do {
    updated = seen + term;
  } while (!__atomic_compare_exchange(sum, &seen, &updated, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}

static inline void AddTo(CeedScalar *sum, CeedScalar term, bool is_shared) {
  if (is_shared) AtomicAdd(sum, term);
  else *sum += term;
}
