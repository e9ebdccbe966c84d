// What a thread has yet to prefetch of a program's streams, and which step prefetches which part.
#pragma once

#include "backends/cpu/program/program.h"

typedef struct {
  Span *due;     // For each stream.
  int   stream;  // The one that is being prefetched.
} PrefetchQueue;

// Moves the end of each stream past batch `index`.
void PrefetchQueueExtend(PrefetchQueue *queue, const Program *program, const Operands *operands, CeedInt index);

// Gives a step the first stream that is not yet done. What it prefetches too much counts towards later batches. When
// all are done, the step prefetches from `scratch`: an address that is not mapped would cost a walk of the page tables.
static inline PrefetchCursor PrefetchQueueTake(PrefetchQueue *queue, const Program *program, CeedSize num_prefetches,
                                               const CeedScalar *scratch) {
  for (; queue->stream < program->num_streams; queue->stream++) {
    Span           *due  = &queue->due[queue->stream];
    const uintptr_t done = due->start % (2 * PAGE_BYTES), pages = due->start - done;

    if (due->start >= due->end) continue;
    due->start += 2 * num_prefetches * program->prefetch_stride;
    return (PrefetchCursor){pages + PAGE_BYTES + done / 2, program->prefetch_stride};
  }
  return (PrefetchCursor){((uintptr_t)scratch + PAGE_BYTES) | PAGE_BYTES, 0};
}
