#include "backends/cpu/threads.h"

#include "core/atomic.h"

#ifdef _OPENMP

// ThreadSanitizer cannot see inside the OpenMP runtime, so it is told about the fork and the join.
#if defined(__has_feature) && !defined(__SANITIZE_THREAD__)
#if __has_feature(thread_sanitizer)
#define __SANITIZE_THREAD__
#endif
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define UNWATCHED __attribute__((no_sanitize("thread")))
#define PUBLISH(event) __tsan_release(event)
#define OBSERVE(event) __tsan_acquire(event)
#else
#define UNWATCHED
#define PUBLISH(event) (void)(event)
#define OBSERVE(event) (void)(event)
#endif

UNWATCHED static void ForkAndJoin(int num_threads, ThreadTask task, void *argument) {
  char start, finish;

  PUBLISH(&start);
#pragma omp parallel for num_threads(num_threads) schedule(static)
  for (int t = 0; t < num_threads; t++) {
    OBSERVE(&start);
    task(argument, t);
    PUBLISH(&finish);
  }
  OBSERVE(&finish);
}

#endif

void ForEachThread(int num_threads, ThreadTask task, void *argument) {
#ifdef _OPENMP
  if (num_threads > 1 && !IsInParallelRegion()) {
    ForkAndJoin(num_threads, task, argument);
    return;
  }
#endif
  for (int t = 0; t < num_threads; t++) task(argument, t);
}
