// A restriction's offsets, rearranged for batches. Values that are consecutive in the L-vector in every element, as an
// element's interior nodes are in most numberings, form a run. A run moves in a few pieces, with one offset each.
#pragma once

#include "backends/cpu/prefetch/evicted_lines.h"
#include "backends/cpu/program/program.h"

// The last batch is padded with copies of the last element.
typedef struct {
  Attachment     attachment;
  const Kernels *kernels;
  uint64_t       order_serial;
  Pieces         pieces;
  CeedInt        num_pieces, elem_size;
  CeedInt        num_passes;  // One pass over the pieces for each component, or one in all if components are adjacent.
  CeedSize       comp_stride;
  uint32_t      *offsets;      // [batch][vector of elements][piece][lane]
  uint32_t      *running_max;  // For each batch, the largest index of any piece in it or in an earlier one.
  EvictedLines   evicted;

  CeedInt   num_bands;  // The diagonals of the orientation matrices: 0, 1 or 3.
  CeedInt8 *bands;      // [batch][diagonal, below, above][node][element]. If unsigned, -128 stands for 128.
} Runs;

static inline const uint32_t *RunsOffsets(const Runs *runs, CeedInt batch) {
  return runs->offsets + (CeedSize)batch * runs->num_pieces * runs->pieces.width;
}

static inline CeedSize RunsBandBytes(const Runs *runs) {
  return (CeedSize)runs->num_bands * runs->elem_size * runs->pieces.width;
}

static inline const CeedInt8 *RunsBands(const Runs *runs, CeedInt batch) {
  return runs->bands + batch * RunsBandBytes(runs);
}

// Returns false for a points restriction, and if an index might not fit in 32 bits.
bool RestrictionHasRuns(CeedElemRestriction rstr);

// The runs belong to the restriction, so all operators with the same batches share them.
int RunsOf(CeedElemRestriction rstr, const Program *program, const Runs **runs);
