// A restriction's offsets, rearranged for batches. Nodes that follow each other in the L-vector of every element, as
// those inside an element do in most numberings, form a run, which needs one offset and moves in whole vectors.
#pragma once

#include "core/restriction.h"

// The last batch is padded with copies of the last element.
typedef struct Runs {
  CeedInt  width, num_runs;
  bool     is_interlaced;  // A node's components are adjacent, and so belong to its run.
  CeedSize comp_stride;
  CeedInt *first_nodes;  // Of each run, and then the element's size.
  CeedInt *offsets;      // [batch][run][element]
  CeedInt *tops;         // For each batch, the largest offset of any node in it or in an earlier one.

  CeedInt   num_bands;  // Of the orientations: 0, 1 or 3.
  CeedInt8 *bands;      // [batch][diagonal, below, above][node][element]. Unsigned, -128 stands for 128.

  struct Runs *next;
} Runs;

// Whether the L-vector index of each node's first component fits in a CeedInt.
bool RestrictionHasRuns(CeedElemRestriction rstr);

// The runs belong to the restriction, so all operators that use it share them.
int RunsOf(CeedElemRestriction rstr, CeedInt width, const Runs **runs);
