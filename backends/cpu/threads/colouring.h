// Colours the batches, to decide which may run together. The mesh is cut into partitions of consecutive batches, and
// colours run one after another. Within a colour no two partitions add to the same entry, so sums need no atomics, and
// their order does not depend on which thread takes which partition. A well-ordered mesh needs only a few colours.
// One that needs many gets bins instead (steps/bins.h).
#pragma once

#include "backends/cpu/program/program.h"
#include "backends/cpu/threads/zeroing.h"

typedef struct {
  int num_threads, num_colours;
  // Each thread has this many consecutive partitions, so that it finds the pages that it touched first. It steals other
  // threads' partitions only when its own are done.
  int      partitions_per_thread;
  CeedInt  num_batches;
  int     *colours;   // The colour of each batch; NULL with one thread, or with bins.
  Zeroing *zeroings;  // For each output vector of an apply with several threads.
  int      num_zeroings;
  bool     has_bins;
} Colouring;

static inline CeedSize ColouringNumPartitions(const Colouring *colouring) {
  return (CeedSize)colouring->num_threads * colouring->partitions_per_thread;
}

// The first batch of a partition. For one past the last partition, this is the number of batches.
static inline CeedInt ColouringStart(const Colouring *colouring, CeedSize partition) {
  return (CeedInt)(colouring->num_batches * partition / ColouringNumPartitions(colouring));
}

// The first batch from `batch` on that belongs to `colour`, or `end`.
static inline CeedInt ColouringNext(const Colouring *colouring, int colour, CeedInt batch, CeedInt end) {
  while (colouring->colours && batch < end && colouring->colours[batch] != colour) batch++;
  return batch;
}

// After a failure, `colouring` must still be freed.
int  ColouringCreate(const Program *program, int num_threads, Colouring *colouring);
void ColouringFree(Colouring *colouring);
