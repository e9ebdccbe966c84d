// Pins the threads of a pool to processors, as OMP_PROC_BIND says. Systems other than Linux pin nothing.
#pragma once

#include <pthread.h>

#include "core/error.h"

typedef struct Affinity Affinity;

// Creates the affinity of a pool for the calling thread, but pins nothing yet. `free` releases the result.
int AffinityCreate(Ceed ceed, Affinity **affinity);

// Only one pool pins its threads: the one whose affinity is `first`. The threads of `affinity` run on any allowed
// processor.
void AffinityYieldTo(Affinity *affinity, const Affinity *first);

// How many processors a pool of this many threads runs on.
int AffinityCountCpus(const Affinity *affinity, int num_threads);

// Pins a pool's thread. Thread 0 is the calling thread; of a pool's callers, only the first is pinned.
void AffinityApply(Affinity *affinity, pthread_t id, int thread, int num_threads);

// Gives thread 0 its processors back, and also the calling thread if it has inherited the pin.
void AffinityUndo(const Affinity *affinity);
