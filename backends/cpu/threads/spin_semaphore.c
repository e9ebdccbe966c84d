#include "backends/cpu/threads/spin_semaphore.h"

#include <sched.h>

#include "core/clock.h"

// Waking a thread takes tens of microseconds, which is little after a wait of SLEEP_AFTER_NS. Until then, yielding
// lets other processes have the processor if they need it.
enum { YIELD_AFTER_NS = 50000, SLEEP_AFTER_NS = 2000000, POLLS_PER_ROUND = 128 };

void SemaphoreInit(Semaphore *semaphore) {
  *semaphore = (Semaphore){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
}

void SemaphoreClear(Semaphore *semaphore) {
  pthread_cond_destroy(&semaphore->wake);
  pthread_mutex_destroy(&semaphore->lock);
}

// Poster and waiter each write and then read with sequential consistency, so at least one sees the other's write.
void SemaphorePost(Semaphore *semaphore) {
  semaphore->num_posted++;
  if (!semaphore->is_asleep) return;
  pthread_mutex_lock(&semaphore->lock);
  pthread_mutex_unlock(&semaphore->lock);
  pthread_cond_signal(&semaphore->wake);
}

static bool IsReady(Semaphore *semaphore) { return semaphore->num_posted == semaphore->num_awaited; }

static bool Poll(Semaphore *semaphore) {
  for (int i = 0; i < POLLS_PER_ROUND; i++) {
    if (IsReady(semaphore)) return true;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
  }
  return false;
}

static bool Spin(Semaphore *semaphore) {
  if (Poll(semaphore)) return true;
  for (const double start = SecondsNow(); !Poll(semaphore);) {
    const double elapsed_ns = 1e9 * (SecondsNow() - start);

    if (elapsed_ns > SLEEP_AFTER_NS) return false;
    if (elapsed_ns > YIELD_AFTER_NS) sched_yield();
  }
  return true;
}

static void Sleep(Semaphore *semaphore) {
  int cancel_state;

  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);  // Other threads are using this one's stack.
  pthread_mutex_lock(&semaphore->lock);
  semaphore->is_asleep = true;
  while (!IsReady(semaphore)) pthread_cond_wait(&semaphore->wake, &semaphore->lock);
  semaphore->is_asleep = false;
  pthread_mutex_unlock(&semaphore->lock);
  pthread_setcancelstate(cancel_state, &cancel_state);
}

void SemaphoreWait(Semaphore *semaphore, int count, bool may_spin) {
  semaphore->num_awaited += (unsigned)count;
  if (!(may_spin ? Spin(semaphore) : IsReady(semaphore))) Sleep(semaphore);
}
