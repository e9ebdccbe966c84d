// The transposed restriction as a gather: each entry of the L-vector sums its terms of a stored E-vector, in the order
// of the elements. So results are reproducible bit for bit, and the L-vector is written once, in order, with no zeroing
// and no atomics.
#pragma once

#include "backends/device/runtime/signature.h"

typedef struct {
  void     *e_vector;        // For the fused kernel to fill, laid out by EVectorLayout (jit-source/fused/scatter.h).
  CeedSize  covered_length;  // The length of a vector of which it writes every entry, or -1.
  size_t    held_bytes;
  Signature signature;
  Kernel   *kernel;
  Grid      grid;
} OrderedSum;

// Fills in a zeroed sum. It declines components that meet in the L-vector, and more nodes than 32 bits can count.
int OrderedSumCreate(OrderedSum *sum, Ceed ceed, CeedElemRestriction rstr, Text *objection);

// To be overwritten, the target must have the covered length.
int OrderedSumRun(OrderedSum *sum, Target target);

void OrderedSumClear(OrderedSum *sum, Ceed ceed);
