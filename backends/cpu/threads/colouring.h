// Which batches may run together. The mesh is cut into shares of consecutive batches, and worked through in colours.
// Within a colour no two shares add to the same entry. So there are no atomic sums, and the order of the sums does not
// depend on which thread takes which share. A mesh whose elements are in a sensible order needs only a few colours.
#pragma once

#include "backends/cpu/program/program.h"
#include "backends/cpu/threads/zeroing.h"

typedef struct {
  int num_threads, num_colours;
  int partitions_per_thread;  // That a thread has first call on. They are consecutive, so it finds the pages that it
                              // touched.
  CeedInt  num_batches;
  int     *colours;   // Of each batch; NULL with one thread.
  Zeroing *zeroings;  // For each output vector of an apply with several threads.
  int      num_zeroings;
} Colouring;

static inline CeedSize ColouringNumPartitions(const Colouring *colouring) {
  return (CeedSize)colouring->num_threads * colouring->partitions_per_thread;
}

// The first batch of a partition, or the end of the last share.
static inline CeedInt ColouringStart(const Colouring *colouring, CeedSize partition) {
  return (CeedInt)(colouring->num_batches * partition / ColouringNumPartitions(colouring));
}

// The first batch from `batch` on that belongs to `colour`, or `end`.
static inline CeedInt ColouringNext(const Colouring *colouring, int colour, CeedInt batch, CeedInt end) {
  while (colouring->colours && batch < end && colouring->colours[batch] != colour) batch++;
  return batch;
}

// After a failure it must still be freed.
int  ColouringCreate(const Program *program, int num_threads, Colouring *colouring);
void ColouringFree(Colouring *colouring);
