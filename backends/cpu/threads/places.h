// OpenMP's places: the sets of processors to which threads are pinned. Linux only; includers define _GNU_SOURCE.
#pragma once

#include <sched.h>

typedef struct {
  cpu_set_t allowed;  // Each place is cut down to these processors, and dropped if none is left.
  int       count;
  cpu_set_t sets[CPU_SETSIZE];
} Places;

// Lists the places of OMP_PLACES or GOMP_CPU_AFFINITY, or else one for each hardware thread.
void ListPlaces(Places *places);
