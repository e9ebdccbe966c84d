// Opens the backend under test with each set of kernels.
#pragma once

#include <stdlib.h>

#include "support/test.h"

static const char *const instruction_sets[] = {"baseline", "avx2", "avx512", "avx512-zen"};

// A processor that lacks the set gets the best that it has.
static inline Ceed OpenCapped(const char *set) {
  setenv("SUMAC_CPU_ISA", set, 1);
  Ceed ceed = OpenCeed(TestResource());

  unsetenv("SUMAC_CPU_ISA");
  return ceed;
}
