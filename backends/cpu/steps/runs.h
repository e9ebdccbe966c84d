// A restriction's offsets, rearranged for batches. Values that follow each other in the L-vector of every element, as
// those inside an element do in most numberings, form a run, which moves in a few pieces with one offset each.
#pragma once

#include "backends/cpu/prefetch/evicted_lines.h"

// The last batch is padded with copies of the last element.
typedef struct Runs {
  const Kernels *kernels;
  Pieces         pieces;
  CeedInt        num_pieces;
  CeedInt        num_passes;  // Over the pieces: one for each component, unless those are adjacent and so in the runs.
  CeedSize       comp_stride;
  uint32_t      *offsets;      // [batch][vector of elements][piece][lane]
  uint32_t      *running_max;  // For each batch, the largest index of any piece in it or in an earlier one.
  EvictedLines   evicted;

  CeedInt   num_bands;  // Of the orientations: 0, 1 or 3.
  CeedInt8 *bands;      // [batch][diagonal, below, above][node][element]. Unsigned, -128 stands for 128.

  struct Runs *next;
} Runs;

static inline const uint32_t *RunsOffsets(const Runs *runs, CeedInt batch) {
  return runs->offsets + (CeedSize)batch * runs->num_pieces * runs->pieces.width;
}

// False at points, and if an index might not fit in the table.
bool RestrictionHasRuns(CeedElemRestriction rstr);

// The runs belong to the restriction, so all operators that use it share them.
int RunsOf(CeedElemRestriction rstr, const Kernels *kernels, CeedInt width, const Runs **runs);
