// What precedes a QFunction's source on the host, in C or in C++. As on a device, it has the types and the mathematics.
#pragma once

#include <math.h>

#include "ceed/macros.h"
#include "ceed/types.h"

// Opens the one function that the library exports, which is a CeedQFunctionUser.
#define JIT_ENTRY(context, Q, in, out) \
  CEED_EXTERN int JitEntry(void *context, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
