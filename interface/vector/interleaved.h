// Decides when a vector of point data is interleaved for the plan that reads it. That changes no result, and any other
// access puts the values back.
#pragma once

#include "interface/vector/vector.h"

// VectorAcquire for reading. `*is_interleaved` tells whether the array has the layout, or is in its usual order.
int VectorAcquireInterleaved(Ceed ceed, CeedVector vec, Interleaving layout, const CeedScalar **values,
                             bool *is_interleaved);
