#include "backends/cpu/prefetch/queue.h"

// Pages are prefetched in interleaved pairs, so the prefetch distance is at least two pages.
enum { MIN_DISTANCE = 2 * PAGE_BYTES };

// A stream with few bytes for each batch is extended only when the batch's index is a multiple of a power of two,
// chosen so that the stream consumes at most half of the prefetch distance meanwhile.
static bool CanWait(const Stream *stream, CeedInt index) {
  const CeedSize largest_divisor = index & -index;

  return index && 2 * largest_divisor * stream->bytes <= MIN_DISTANCE / 2;
}

// A stream whose prefetches are a little ahead or behind carries on from there. Any other stream restarts at the next
// pair of pages, because going back to prefetch the current pair would leave it further behind.
void PrefetchQueueExtend(PrefetchQueue *queue, const Program *program, const Operands *operands, CeedInt index) {
  Span *pending = queue->pending;

  queue->stream = 0;
  for (const Stream *stream = program->streams; stream; stream = stream->next, pending++) {
    if (CanWait(stream, index)) continue;
    const Span span = stream->find(stream, operands, index);

    if (pending->start + stream->bytes < span.start ||
        pending->start > span.end + program->tuning->prefetch.max_distance_bytes) {
      pending->start = RoundUp(span.start, 2 * PAGE_BYTES);
    }
    pending->end = span.end + MIN_DISTANCE;
  }
}
