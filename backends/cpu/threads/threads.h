// The backend's own threads. All Ceeds share them: there is one pool for each caller that needs one at the same time.
#pragma once

#include "backends/cpu/threads/pool.h"

// A Ceed that may use threads holds a reference. Threads start at first need, and end with the last reference.
void RetainThreads(void);
void ReleaseThreads(void);

typedef struct Slot Slot;

// The threads that a caller has borrowed.
typedef struct {
  int   count;
  bool  may_spin;
  Slot *slot;  // NULL if the calling thread runs every task itself.
} Threads;

// Fails if the threads cannot start. After a success, the caller must call ReturnThreads.
int  BorrowThreads(Ceed ceed, int count, Threads *threads);
void ReturnThreads(const Threads *threads);

// Runs task(argument, t) for each t < count, and waits. Inside a parallel region the tasks run one after another, so
// they must not wait for each other.
void ForEachThread(const Threads *threads, ThreadTask task, void *argument);

// Borrows threads for one ForEachThread.
int RunOnThreads(Ceed ceed, int count, ThreadTask task, void *argument);
