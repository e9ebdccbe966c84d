// What a thread has yet to fetch of a program's streams, and which step fetches which part.
#pragma once

#include "backends/cpu/program.h"

typedef struct {
  Span *due;     // For each stream.
  int   stream;  // The one that is being fetched.
} Backlog;

// Moves the end of each stream past batch `index`.
void BacklogExtend(Backlog *backlog, const Program *program, const Operands *operands, CeedInt index);

// Gives a step the first stream that is not yet done. What it fetches too much counts towards later batches. When all
// are done, the step fetches from `scratch`: an address that is not mapped would cost a walk of the page tables.
static inline Lookahead BacklogTake(Backlog *backlog, const Program *program, CeedSize num_fetches,
                                    const CeedScalar *scratch) {
  for (; backlog->stream < program->num_streams; backlog->stream++) {
    Span           *due  = &backlog->due[backlog->stream];
    const uintptr_t done = due->start % (2 * PAGE_BYTES), pages = due->start - done;

    if (due->start >= due->end) continue;
    due->start += 2 * num_fetches * program->fetch_stride;
    return (Lookahead){pages + PAGE_BYTES + done / 2, program->fetch_stride};
  }
  return (Lookahead){((uintptr_t)scratch + PAGE_BYTES) | PAGE_BYTES, 0};
}
