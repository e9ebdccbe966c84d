// C's <tgmath.h>, for real arguments: a function gives a `float` if all its floating arguments are of that type. The
// adapter leads each name to its stand-in in prelude/library.h. A source that is read as C++ has overloads instead.
#pragma once

#include "math.h"

#if defined(JIT_READS_C)

// JIT_SELECTED has the type that an argument selects, and JIT_GENERIC converts a value to such a type.
#if defined(JIT_OPENCL)
// Overloads select, because with _Generic NVIDIA's compiler selected `double` for a `float`.
#define JIT_SELECTS_DOUBLE(type) \
  JIT_OVERLOAD JitDouble JitSelected(type x) { return 0; }
// clang-format off
JIT_SELECTS_DOUBLE(int) JIT_SELECTS_DOUBLE(unsigned) JIT_SELECTS_DOUBLE(long) JIT_SELECTS_DOUBLE(unsigned long)
JIT_IF_DOUBLE(JIT_SELECTS_DOUBLE(double))
JIT_OVERLOAD float JitSelected(float x) { return 0; }
// clang-format on
#define JIT_GENERIC(selected, value) ((__typeof__(selected))(value))
#else
template <typename T>
__device__ double JitSelected(T);
__device__ float  JitSelected(float);
#define JIT_GENERIC(selected, value) ((decltype(selected))(value))
#endif
#define JIT_SELECTED(x) JitSelected(x)
// A compiler that selects wrongly must reject the source, which then runs on the host.
typedef char JitSelectsFloat[sizeof(JIT_GENERIC(JIT_SELECTED(0.0f), 0)) == sizeof(float) ? 1 : -1];
#define JIT_SELECTED_2(x, y) (JIT_SELECTED(x) + JIT_SELECTED(y))
// For the functions whose result for `float` is not that for `double`, rounded.
#define JIT_CHOOSE(selected, for_float, for_double) \
  JIT_GENERIC(selected, sizeof(selected) == sizeof(float) ? for_float : for_double)

#define jit_std_acos(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_acos(x))
#define jit_std_acosh(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_acosh(x))
#define jit_std_asin(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_asin(x))
#define jit_std_asinh(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_asinh(x))
#define jit_std_atan(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_atan(x))
#define jit_std_atanh(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_atanh(x))
#define jit_std_cbrt(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_cbrt(x))
#define jit_std_ceil(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_ceil(x))
#define jit_std_cos(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_cos(x))
#define jit_std_cosh(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_cosh(x))
#define jit_std_erf(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_erf(x))
#define jit_std_erfc(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_erfc(x))
#define jit_std_exp(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_exp(x))
#define jit_std_exp2(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_exp2(x))
#define jit_std_expm1(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_expm1(x))
#define jit_std_fabs(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_fabs(x))
#define jit_std_floor(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_floor(x))
#define jit_std_lgamma(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_lgamma(x))
#define jit_std_log(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_log(x))
#define jit_std_log10(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_log10(x))
#define jit_std_log1p(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_log1p(x))
#define jit_std_log2(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_log2(x))
#define jit_std_logb(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_logb(x))
#define jit_std_nearbyint(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_nearbyint(x))
#define jit_std_rint(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_rint(x))
#define jit_std_round(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_round(x))
#define jit_std_sin(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_sin(x))
#define jit_std_sinh(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_sinh(x))
#define jit_std_sqrt(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_sqrt(x))
#define jit_std_tan(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_tan(x))
#define jit_std_tanh(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_tanh(x))
#define jit_std_tgamma(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_tgamma(x))
#define jit_std_trunc(x) JIT_GENERIC(JIT_SELECTED(x), jit_std_trunc(x))
#define jit_std_frexp(x, n) JIT_GENERIC(JIT_SELECTED(x), jit_std_frexp(x, n))
#define jit_std_ldexp(x, n) JIT_GENERIC(JIT_SELECTED(x), jit_std_ldexp(x, n))
#define jit_std_scalbln(x, n) JIT_GENERIC(JIT_SELECTED(x), jit_std_scalbln(x, n))
#define jit_std_scalbn(x, n) JIT_GENERIC(JIT_SELECTED(x), jit_std_scalbn(x, n))
#define jit_std_atan2(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_atan2(x, y))
#define jit_std_copysign(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_copysign(x, y))
#define jit_std_fdim(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_fdim(x, y))
#define jit_std_fmax(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_fmax(x, y))
#define jit_std_fmin(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_fmin(x, y))
#define jit_std_fmod(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_fmod(x, y))
#define jit_std_hypot(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_hypot(x, y))
#define jit_std_pow(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_pow(x, y))
#define jit_std_remainder(x, y) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_remainder(x, y))
#define jit_std_remquo(x, y, n) JIT_GENERIC(JIT_SELECTED_2(x, y), jit_std_remquo(x, y, n))
#define jit_std_nextafter(x, y) JIT_CHOOSE(JIT_SELECTED_2(x, y), jit_std_nextafterf(x, y), jit_std_nextafter(x, y))
#define jit_std_nexttoward(x, y) JIT_CHOOSE(JIT_SELECTED(x), jit_std_nexttowardf(x, y), jit_std_nexttoward(x, y))
#define jit_std_fma(x, y, z) \
  JIT_CHOOSE(JIT_SELECTED_2(x, y) + JIT_SELECTED(z), jit_std_fmaf(x, y, z), jit_std_fma(x, y, z))

#endif
