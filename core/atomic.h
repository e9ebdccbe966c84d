// Adding to an array that the caller's own threads share. A client may give each of its OpenMP threads a Ceed, and let
// all of them add to one borrowed array at once.
#pragma once

#include <ceed/types.h>

// True in a thread that runs a parallel loop of the library's own, from which a QFunction may call the library.
extern _Thread_local bool is_in_own_region;

// True inside a parallel region, ours or any OpenMP runtime's, where a host backend must start no threads and add
// atomically. Outside a region the test takes a lock, so ask once for a whole loop.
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
