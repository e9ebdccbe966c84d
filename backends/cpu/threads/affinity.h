// Where the threads of a pool run, as OMP_PROC_BIND says. Systems other than Linux pin nothing.
#pragma once

#include <pthread.h>

#include "core/error.h"

typedef struct Affinity Affinity;

// For a pool of the calling thread. Pins nothing yet. `free` releases the result.
int AffinityCreate(Ceed ceed, Affinity **affinity);

// Leaves the places to the pool that has `first`. These threads then float over the processors that they may use.
void AffinityDefer(Affinity *affinity, const Affinity *first);

// How many processors a team of this size runs on.
int AffinityCountCpus(const Affinity *affinity, int team_size);

// Places a team's thread. Thread 0 is the calling thread; only the first to come is pinned.
void AffinityApply(Affinity *affinity, pthread_t id, int thread, int team_size);

// Gives thread 0 its processors back, and also the calling thread if it has inherited the pin.
void AffinityUndo(const Affinity *affinity);
