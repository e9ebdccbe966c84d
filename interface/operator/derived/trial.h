// States near a given one, and comparisons of results, with which derivatives are checked. The work is on the host.
#pragma once

#include "interface/vector/vector.h"

// The largest magnitude among the finite values of a vector that has values.
int LargestMagnitude(CeedVector vec, double *largest);

// Sets `trial` to `state`, or to zero if that is NULL, plus `step` times a fixed, irregular vector. That has entries
// from 0 to 1, so that a state that must not be negative allows a positive step. The two vectors have one length.
int SetTrial(CeedVector state, double step, CeedVector trial);

// The largest difference of two arrays, over the largest magnitude in either. Entries at which `expected` is not finite
// do not count; if only `actual` is not, the result is infinite.
double RelativeDifference(CeedSize length, const CeedScalar *actual, const CeedScalar *expected);
