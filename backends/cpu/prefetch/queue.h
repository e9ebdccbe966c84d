// A thread's queue of memory that is still to be prefetched, which it deals out to the steps of a program.
#pragma once

#include "backends/cpu/program/program.h"

typedef struct {
  Span *pending;  // For each stream, the addresses that are not yet prefetched.
  int   stream;   // The index of the stream that is being prefetched.
} PrefetchQueue;

// Extends the pending spans past batch `index`, except those that can wait, and returns to the first stream.
void PrefetchQueueExtend(PrefetchQueue *queue, const Program *program, const Operands *operands, CeedInt index);

// Gives a step a cursor into the first unfinished stream. If the step prefetches past the end, later batches benefit.
// Once all streams are finished, the cursor points into `scratch`.
static inline PrefetchCursor PrefetchQueueTake(PrefetchQueue *queue, const Program *program, CeedSize num_prefetches,
                                               const CeedScalar *scratch) {
  for (; queue->stream < program->num_streams; queue->stream++) {
    Span           *pending = &queue->pending[queue->stream];
    const uintptr_t in_pair = pending->start % (2 * PAGE_BYTES), pair_start = pending->start - in_pair;

    if (pending->start >= pending->end) continue;
    pending->start += 2 * num_prefetches * program->prefetch_stride;
    // The two pages of a pair advance together, so each has had half of the bytes.
    return (PrefetchCursor){pair_start + (program->kernels->prefetches_pairs ? PAGE_BYTES + in_pair / 2 : in_pair),
                            program->prefetch_stride, program->uses_spares};
  }
  return IdleCursor(scratch);
}
