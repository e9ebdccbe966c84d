// Which batches may run together. The mesh is cut into shares of consecutive batches, and worked through in phases.
// Within a phase no two shares add to the same entry. So there are no atomic sums, and the order of the sums does not
// depend on which thread takes which share. A mesh whose elements are in a sensible order needs only a few phases.
#pragma once

#include "backends/cpu/program.h"
#include "backends/cpu/zeroing.h"

typedef struct {
  int     num_threads, num_phases;
  int     shares_each;  // That a thread has first call on. They are consecutive, so it finds the pages that it touched.
  CeedInt num_batches;
  int    *phases;     // Of each batch; NULL with one thread.
  Zeroing *zeroings;  // For each output vector of an apply with several threads.
  int      num_zeroings;
} Schedule;

static inline CeedSize ScheduleNumShares(const Schedule *schedule) {
  return (CeedSize)schedule->num_threads * schedule->shares_each;
}

// The first batch of a share, or the end of the last share.
static inline CeedInt ScheduleStart(const Schedule *schedule, CeedSize share) {
  return (CeedInt)(schedule->num_batches * share / ScheduleNumShares(schedule));
}

// The first batch from `batch` on that belongs to `phase`, or `end`.
static inline CeedInt ScheduleNext(const Schedule *schedule, int phase, CeedInt batch, CeedInt end) {
  while (schedule->phases && batch < end && schedule->phases[batch] != phase) batch++;
  return batch;
}

// After a failure it must still be freed.
int  ScheduleCreate(const Program *program, int num_threads, Schedule *schedule);
void ScheduleFree(Schedule *schedule);
