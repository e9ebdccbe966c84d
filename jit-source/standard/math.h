// The macros of C's <math.h>, and the constants of POSIX. Its functions are in prelude/library.h.
#pragma once

#define JIT_INCLUDED_MATH

// The prelude includes this file before it defines the macro, so only a source that includes it gives up these names.
#if defined(CEED_RUNNING_JIT_PASS)
typedef float     float_t;
typedef JitDouble double_t;
#endif

#define INFINITY JIT_INFINITY
#define NAN JIT_NAN
#define HUGE_VAL ((JitDouble)JIT_INFINITY)
#define HUGE_VALF JIT_INFINITY
#define HUGE_VALL jit_declined_long_double

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 JIT_HOST_FP_ILOGB0
#define FP_ILOGBNAN JIT_HOST_FP_ILOGBNAN

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0

#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401
