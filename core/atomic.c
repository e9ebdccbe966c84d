#define _GNU_SOURCE  // For RTLD_DEFAULT.

#include "core/atomic.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

typedef int (*RegionQuery)(void);

static int WithoutOpenMP(void) { return 0; }

static RegionQuery FindRegionQuery(void) {
  void       *symbol = dlsym(RTLD_DEFAULT, "omp_in_parallel");
  RegionQuery query  = WithoutOpenMP;

  if (symbol) memcpy(&query, &symbol, sizeof query);
  return query;
}

bool IsInParallelRegion(void) {
  static _Atomic(RegionQuery) remembered;  // Threads that race to set it store the same value.
  RegionQuery                 query = atomic_load(&remembered);

  if (!query) {
    query = FindRegionQuery();
    atomic_store(&remembered, query);
  }
  return query();
}
