// The time on a clock that never goes back.
#pragma once

#include <time.h>

static inline double SecondsNow(void) {
  struct timespec now;

  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
