// Lets one of the processes or threads that miss an entry compile it while the others wait. The lock only saves work:
// the cache is correct without it.
#pragma once

#include "backends/jit/cache.h"

// A zeroed one is not held.
typedef struct {
  Digest key;
  int    rank;  // 1 for the first holder, and one more for each that has taken over.
} CacheLock;

// Takes the lock on `key`, or else waits, for a limited time, until its holder lets go. Either way the entry may exist
// by then. A waiter does not take the lock that it waited for, so none queue for an entry that is never stored.
CacheLock CacheLockOrWait(const Cache *cache, Digest key);

void CacheUnlock(const Cache *cache, CacheLock lock);
