// Pins the threads of a pool to processors, as OMP_PROC_BIND says. Systems other than Linux pin nothing.
#pragma once

#include <pthread.h>

#include "core/error.h"

typedef struct Affinity Affinity;

// Creates the affinity of a pool for the calling thread, but pins nothing yet. `free` releases the result.
int AffinityCreate(Ceed ceed, Affinity **affinity);

// Leaves the places to the pool that has `first`. The threads of `affinity` then run unpinned on the allowed
// processors.
void AffinityDefer(Affinity *affinity, const Affinity *first);

// How many processors a team of this size runs on.
int AffinityCountCpus(const Affinity *affinity, int team_size);

// Pins a team's thread. Thread 0 is the calling thread; of a pool's callers, only the first is pinned.
void AffinityApply(Affinity *affinity, pthread_t id, int thread, int team_size);

// Gives thread 0 its processors back, and also the calling thread if it has inherited the pin.
void AffinityUndo(const Affinity *affinity);
