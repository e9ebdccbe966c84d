// A pool of POSIX threads that serves one caller at a time. The caller is thread 0, and each other number always means
// the same thread, so that it finds the pages that it touched first.
#pragma once

#include <fenv.h>

#include "backends/cpu/threads/affinity.h"

typedef void (*ThreadTask)(void *argument, int thread);

typedef struct {
  ThreadTask task;  // NULL ends a thread.
  void      *argument;
  int        num_threads;
  bool       may_spin;
  fenv_t     environment;
} Job;

typedef struct Member Member;

typedef struct {
  Job       job;
  Member  **members;
  int       num_members;
  int       team_size;  // The number of threads for which places were chosen.
  int       num_cpus;   // The processors that the team runs on; zero if threads must not spin.
  Affinity *affinity;
} Pool;

// `pool` must be zeroed beforehand. After a failure it holds nothing.
int PoolInit(Ceed ceed, Pool *pool);

// Grows the pool to `num_threads` threads, placed as the first of `team_size`. After a failure no new thread is left.
int PoolGrow(Ceed ceed, Pool *pool, int num_threads, int team_size);

// Runs task(argument, t) on each thread t < num_threads, in the caller's floating-point mode, and waits.
void PoolRun(Pool *pool, int num_threads, bool may_spin, ThreadTask task, void *argument);

// Ends the threads, and frees what the pool holds.
void PoolClear(Pool *pool);

// Frees what the pool holds in the child of a fork, where its threads do not exist.
void PoolAbandon(Pool *pool);
