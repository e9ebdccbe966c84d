// The cache lines of an L-vector that a batch finds cold, though they are not new: it comes back to them after a long
// time, as at the face between two layers of elements. No stream covers them, so they are fetched from a list.
#pragma once

#include "backends/cpu/kernels.h"
#include "backends/cpu/tuning.h"

struct Runs;

// All zeros describe a restriction with too few of them to repay the fetching.
typedef struct {
  CeedSize *starts;  // Of each batch in `lines`, and then their end.
  uint32_t *lines;   // The index of a value that is needed in each, which holds however the array is aligned.
} ColdLines;

// Reads the offsets and the tops of `runs`. After a failure, `cold` must still be freed.
int  ColdLinesCreate(CeedElemRestriction rstr, const struct Runs *runs, const PrefetchTuning *tuning, ColdLines *cold);
void ColdLinesFree(ColdLines *cold);
