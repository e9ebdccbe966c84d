#include "backends/cpu/threads/threads.h"

#include <stdlib.h>

#include "backends/cpu/cpu.h"
#include "core/atomic.h"
#include "core/memory.h"

struct Slot {
  Pool      pool;
  bool      is_borrowed;
  pthread_t borrower;  // The thread that has the pool, or had it last.
  Slot     *next;
};

// The lock is never held across a call of the loader or an error handler, which may both call the library.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Slot           *slots;
static int             num_references, num_threads_borrowed;

static void Lock(void) { pthread_mutex_lock(&lock); }
static void Unlock(void) { pthread_mutex_unlock(&lock); }

// A pool is still borrowed only if the process is exiting in the middle of a call.
static void EndIdlePools(void) {
  for (Slot **link = &slots, *slot; (slot = *link);) {
    if (slot->is_borrowed) {
      link = &slot->next;
      continue;
    }
    *link = slot->next;
    PoolClear(&slot->pool);
    free(slot);
  }
}

// No thread may outlive the library's code. At exit, the lock's holder may be one that a signal has interrupted.
__attribute__((destructor)) static void EndPoolsAtUnload(void) {
  if (pthread_mutex_trylock(&lock)) return;
  EndIdlePools();
  Unlock();
}

// The child starts threads of its own at first need. A borrowed pool may be half changed, so its memory is left alone.
static void AbandonPoolsInChild(void) {
  for (Slot *slot; (slot = slots);) {
    slots = slot->next;
    if (slot->is_borrowed) {
      AffinityUndo(slot->pool.affinity);
    } else {
      PoolAbandon(&slot->pool);
      free(slot);
    }
  }
  num_threads_borrowed = 0;
  Unlock();
}

static void WatchForks(void) { pthread_atfork(Lock, Unlock, AbandonPoolsInChild); }

void RetainThreads(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once(&once, WatchForks);
  Lock();
  num_references++;
  Unlock();
}

void ReleaseThreads(void) {
  Lock();
  if (--num_references == 0) EndIdlePools();
  Unlock();
}

// Returns the number of threads that all callers together now use.
static int BorrowPool(Slot *slot, Threads *threads) {
  slot->is_borrowed = true;
  slot->borrower    = pthread_self();
  threads->slot     = slot;
  return num_threads_borrowed += threads->count;
}

// A caller gets the pool that it had last, if that is idle.
static int BorrowIdlePool(Threads *threads) {
  Slot *best = NULL;

  Lock();
  for (Slot *slot = slots; slot; slot = slot->next) {
    if (!slot->is_borrowed && (!best || pthread_equal(slot->borrower, pthread_self()))) best = slot;
  }
  const int num_busy = best ? BorrowPool(best, threads) : 0;

  Unlock();
  return num_busy;
}

static int BorrowNewPool(Ceed ceed, Threads *threads, int *num_busy) {
  Slot *slot, **link = &slots;

  CEED_CALL(CEED_NEW(ceed, 1, &slot));
  const int err = PoolInit(ceed, &slot->pool);

  if (err) {
    free(slot);
    return err;
  }
  Lock();
  if (slots) AffinityYieldTo(slot->pool.affinity, slots->pool.affinity);
  while (*link) link = &(*link)->next;
  *link     = slot;
  *num_busy = BorrowPool(slot, threads);
  Unlock();
  return CEED_ERROR_SUCCESS;
}

int BorrowThreads(Ceed ceed, int count, Threads *threads) {
  *threads = (Threads){.count = count};
  if (!SUMAC_STARTS_THREADS || count <= 1 || IsInParallelRegion()) return CEED_ERROR_SUCCESS;
  int num_busy = BorrowIdlePool(threads);

  if (!threads->slot) CEED_CALL(BorrowNewPool(ceed, threads, &num_busy));
  const int err = PoolGrow(ceed, &threads->slot->pool, count, CpuOf(ceed)->num_threads);

  threads->may_spin = num_busy <= threads->slot->pool.num_cpus;
  if (err) ReturnThreads(threads);
  return err;
}

void ReturnThreads(const Threads *threads) {
  if (!threads->slot) return;
  Lock();
  threads->slot->is_borrowed = false;
  num_threads_borrowed -= threads->count;
  Unlock();
}

void ForEachThread(const Threads *threads, ThreadTask task, void *argument) {
  if (threads->slot) PoolRun(&threads->slot->pool, threads->count, threads->may_spin, task, argument);
  else
    for (int t = 0; t < threads->count; t++) task(argument, t);
}

int RunOnThreads(Ceed ceed, int count, ThreadTask task, void *argument) {
  Threads threads;

  CEED_CALL(BorrowThreads(ceed, count, &threads));
  ForEachThread(&threads, task, argument);
  ReturnThreads(&threads);
  return CEED_ERROR_SUCCESS;
}
