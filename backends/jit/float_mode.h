// Vendors' compilers and runtimes assume the default floating-point mode: under another they fold constants wrongly or
// crash, and the threads that they start inherit it.
#pragma once

#include <fenv.h>

// Returns the caller's mode and exception flags, which fesetenv puts back.
static inline fenv_t EnterDefaultFloatMode(void) {
  fenv_t callers;

  fegetenv(&callers);
  fesetenv(FE_DFL_ENV);
  return callers;
}
