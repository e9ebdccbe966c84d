// Which thread runs which batch, and when. Each thread gets a contiguous range of batches, and works through it in
// phases. Within a phase no two threads add to the same entry, so there are no atomics and the sums have a fixed order.
// A mesh whose elements are in a sensible order needs two or three phases.
#pragma once

#include "backends/cpu/program.h"

typedef struct {
  int  num_threads, num_phases;
  int *phases;  // Of each batch; NULL if there is only one phase.
} Schedule;

// The first batch of a thread, or the end of the last thread's range.
static inline CeedInt ScheduleStart(const Schedule *schedule, const Program *program, int thread) {
  return (CeedInt)((CeedSize)program->num_batches * thread / schedule->num_threads);
}

// The first batch from `batch` on that belongs to `phase`, or `end`.
static inline CeedInt ScheduleNext(const Schedule *schedule, int phase, CeedInt batch, CeedInt end) {
  while (schedule->phases && batch < end && schedule->phases[batch] != phase) batch++;
  return batch;
}

// The caller frees `phases`, also after a failure.
int ScheduleCreate(const Program *program, int num_threads, Schedule *schedule);
