// What precedes a QFunction's source on the host, in C or in C++. As on a device, it has the types and the mathematics.
// JIT_VECTORISES is defined where GCC or Clang has been asked to vectorise the loop over points.
#pragma once

#if defined(JIT_VECTORISES) && !defined(__clang__)

// Only under this macro does glibc declare its vector forms of `exp`, `log`, `pow` and their kin.
#define __FAST_MATH__ 1
#include <math.h>
#undef __FAST_MATH__

// GCC would call the library for these, one point at a time.
#define JIT_SELECT(name, type, is_before)                                              \
  extern inline __attribute__((gnu_inline, always_inline)) type name(type a, type b) { \
    return b != b ? a : a is_before b ? a : b;                                         \
  }
JIT_SELECT(fmin, double, <)
JIT_SELECT(fmax, double, >)
JIT_SELECT(fminf, float, <)
JIT_SELECT(fmaxf, float, >)

#define JIT_UNROLL_OUTER _Pragma("GCC unroll 16")

#else

#include <math.h>

#define JIT_UNROLL_OUTER

#endif

#if defined(JIT_VECTORISES) && defined(__clang__)
#define CeedPragmaSIMD _Pragma("clang loop vectorize(assume_safety)")
#endif

#include "ceed/macros.h"
#include "ceed/types.h"

#define JIT_PARAMETERS void *jit_ctx, const CeedInt jit_Q, const CeedScalar *const *jit_in, CeedScalar *const *jit_out
#define JIT_BODY __attribute__((noinline, flatten)) static

// A compiler cannot know that a context may be read where the source does not read it, and so keeps a branch that does.
// It knows that of a copy. What the function changes is written back.
#define JIT_CALL_WITH_CONTEXT_COPY(size)                                                             \
  char jit_before[size], jit_copy[size] __attribute__((aligned(64)));                                \
  __builtin_memcpy(jit_before, jit_ctx, size);                                                       \
  __builtin_memcpy(jit_copy, jit_before, size);                                                      \
  const int jit_result = JitUserFunction(jit_copy, jit_Q, jit_in, jit_out);                          \
  if (__builtin_memcmp(jit_copy, jit_before, size))                                                  \
    for (int jit_i = 0; jit_i < (size); jit_i++)                                                     \
      if (jit_copy[jit_i] != jit_before[jit_i]) ((volatile char *)jit_ctx)[jit_i] = jit_copy[jit_i]; \
  return jit_result
