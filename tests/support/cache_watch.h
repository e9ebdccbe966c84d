// Watches the kernel cache from outside, by standing in for the system call with which it publishes an entry.
#pragma once

#include "support/jit.h"

typedef enum { STORE_SUCCEEDS, STORE_FINDS_DISK_FULL, STORE_IS_KILLED, STORE_IS_STOPPED } StoreFate;

extern StoreFate   store_fate;
extern _Atomic int num_stores;  // Attempted by this process; so, how often it has compiled.

// Makes TemporaryPath(name) the cache of the Ceeds that are opened from now on, and returns that path.
char *UseCache(const char *name);

// Calls `visit`, unless it is NULL, with the path of each file in `folder`. Returns their number.
int VisitFiles(const char *folder, void (*visit)(const char *path));

// Runs one kernel on a Ceed of its own, and says whether the result is right, or at least whether it compiles.
bool RunsOneKernel(const char *resource);
