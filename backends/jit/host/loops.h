// A loop over points is vectorised only once all loops inside it are unrolled. GCC unrolls from the inside out, and so
// stops at `for (j = i; j < 3; j++)`, whose length it learns only by unrolling the loop over i.
#pragma once

#include "core/text.h"

// Puts JIT_UNROLL_OUTER before each `for` whose counter bounds a loop inside it. Lines keep their numbers.
void MarkTriangularLoops(Text *source);
