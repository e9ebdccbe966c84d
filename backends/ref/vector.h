// The reference vector arithmetic, one entry at a time.
#pragma once

#include "core/backend.h"

int RefUpdateVector(Ceed ceed, const VectorUpdate *update);

int RefReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                    CeedScalar *result);
