#include "interface/vector/interleaved.h"

#include "interface/vector/access.h"

// Interleaving and putting back cost about two applies, and each apply gains a tenth. After a layout that served fewer
// than PAYING_READS, the next must wait BACK_OFF times as long, so data that is often used otherwise is left alone.
enum { FIRST_WAIT = 2, PAYING_READS = 32, BACK_OFF = 8 };

// A program may have kept a pointer to an array that it has seen, and another Ceed may be in another thread.
static bool MayInterleave(Ceed ceed, CeedVector vec) {
  return ceed == CeedOf(vec) && !vec->is_exposed && !vec->num_readers && VectorHasValues(vec) && !VectorHasWriter(vec);
}

// Counts a request that the present layout does not meet, and returns whether it is time to meet it.
static bool HasWaited(InterleavingHistory *history) {
  if (history->num_served) {
    history->wait       = history->num_served < PAYING_READS ? BACK_OFF * (history->wait + FIRST_WAIT) : 0;
    history->num_served = history->num_waited = 0;
  }
  return ++history->num_waited >= history->wait + FIRST_WAIT;
}

int VectorAcquireInterleaved(Ceed ceed, CeedVector vec, Interleaving layout, const CeedScalar **values,
                             bool *is_interleaved) {
  *is_interleaved =
      MayInterleave(ceed, vec) && (InterleavingsEqual(vec->values.interleaving, layout) || HasWaited(&vec->history));
  if (!*is_interleaved) return VectorAcquire(ceed, vec, ACCESS_READ, values);
  CEED_CALL(MirrorInterleave(&vec->values, layout, values));
  vec->history.num_served++;
  vec->num_readers++;
  return CEED_ERROR_SUCCESS;
}
