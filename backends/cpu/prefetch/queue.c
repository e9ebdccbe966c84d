#include "backends/cpu/prefetch/queue.h"

// Pages are prefetched in interleaved pairs, so the prefetch distance is at least two pages.
enum { MIN_DISTANCE = 2 * PAGE_BYTES };

// A slow stream is extended only at multiples of a power of two, in which batches it uses at most half of its lead.
static bool CanWait(const Stream *stream, CeedInt index) {
  const CeedSize largest_divisor = index & -index;

  return index && 2 * largest_divisor * stream->bytes <= MIN_DISTANCE / 2;
}

// A stream that has run a little ahead or behind carries on from there. Any other starts again at the next pair of
// pages: going back to prefetch this one whole would leave it further behind.
void PrefetchQueueExtend(PrefetchQueue *queue, const Program *program, const Operands *operands, CeedInt index) {
  Span *due = queue->due;

  queue->stream = 0;
  for (const Stream *stream = program->streams; stream; stream = stream->next, due++) {
    if (CanWait(stream, index)) continue;
    const Span span = stream->find(stream, operands, index);

    if (due->start + stream->bytes < span.start ||
        due->start > span.end + program->tuning->prefetch.max_distance_bytes) {
      due->start = RoundUp(span.start, 2 * PAGE_BYTES);
    }
    due->end = span.end + MIN_DISTANCE;
  }
}
