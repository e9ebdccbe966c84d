// The known solution, and the source that gives it. This is compiled for devices too.
#pragma once

#include <ceed/types.h>
#include <math.h>

CEED_QFUNCTION_HELPER CeedScalar ExactSolution(const CeedScalar x[3]) {
  return sin(2 * x[0]) * cos(x[1]) * cos(3 * x[2]);
}

// Minus the Laplacian of the exact solution.
CEED_QFUNCTION_HELPER CeedScalar Source(const CeedScalar x[3]) { return (4 + 1 + 9) * ExactSolution(x); }
