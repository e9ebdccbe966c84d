#include "backends/cpu/backlog.h"

// How many bytes a stream is fetched beyond the next batch. Of two pages, neither is whole until both are.
enum { MIN_LEAD = 2 * PAGE_BYTES, MAX_LEAD = 256 << 10 };

// A slow stream is extended only at multiples of a power of two, in which batches it uses at most half of its lead.
static bool CanWait(const Stream *stream, CeedInt index) {
  const CeedSize largest_divisor = index & -index;

  return index && 2 * largest_divisor * stream->bytes <= MIN_LEAD / 2;
}

// A stream that has run a little ahead or behind carries on from there. Any other starts again at the next pair of
// pages: going back to fetch this one whole would leave it further behind.
void BacklogExtend(Backlog *backlog, const Program *program, const Operands *operands, CeedInt index) {
  Span *due = backlog->due;

  backlog->stream = 0;
  for (const Stream *stream = program->streams; stream; stream = stream->next, due++) {
    if (CanWait(stream, index)) continue;
    const Span span = stream->find(stream, operands, index);

    if (due->start + stream->bytes < span.start || due->start > span.end + MAX_LEAD) {
      due->start = RoundUp(span.start, 2 * PAGE_BYTES);
    }
    due->end = span.end + MIN_LEAD;
  }
}
