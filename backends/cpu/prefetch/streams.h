// Tells a program which memory its gathers and scatters will need, so that it is prefetched a batch ahead.
#pragma once

#include "backends/cpu/program/program.h"
#include "backends/cpu/steps/runs.h"

typedef struct {
  int  vector;
  bool is_output;
} VectorName;

// Adds a stream in which element e needs `size` values from `first + e * elem_stride` on.
void AddRangeStream(Program *program, VectorName name, CeedSize first, CeedSize elem_stride, CeedSize size);

// Adds prefetching for the offsets of the runs, and for the L-vector entries that they name.
void AddRunStreams(Program *program, VectorName name, CeedElemRestriction rstr, const Runs *runs);
