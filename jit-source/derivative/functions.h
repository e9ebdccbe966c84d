// The functions of <math.h>, for dual numbers. At a kink, the slope is the mean of those on its two sides.
#pragma once

#include "jit-source/derivative/dual.h"

#define JIT_FUNCTION_OF_DUALS static JIT_METHOD JitDual

// A slope may be infinite, as that of the square root is at zero. An argument that does not move still gives no change.
static JIT_METHOD JitLanes JitAlong(const JitDual &a, JitLanes slope) {
  return a.jit_tangent == 0 ? JitLanes{} : slope * a.jit_tangent;
}

static JIT_METHOD JitLanes JitSign(JitLanes x) { return x > 0 ? JitSplat(1) : x < 0 ? JitSplat(-1) : JitLanes{}; }

// The derivative of lgamma, by reflection, recurrence and Stirling's series.
static inline double JitDigamma(double x) {
  double sum = 0;

  if (x < 0) sum = -M_PI / tan(M_PI * (x - rint(x))), x = 1 - x;
  for (; x < 16; x++) sum -= 1 / x;
  const double z = 1 / (x * x);

  return sum + log(x) - 0.5 / x - z * (1. / 12 - z * (1. / 120 - z * (1. / 252 - z * (1. / 240 - z / 132))));
}

// The slopes are expressions in the arguments `x` and `y`, and in the function's value `f`.
#define JIT_UNARY(name, slope)                                                 \
  JIT_FUNCTION_OF_DUALS name(const JitDual &a) {                               \
    const JitLanes x = a.jit_value, f = JIT_MAP(x, name(x));                   \
    return JitVaries(a) ? JitVariable(f, JitAlong(a, slope)) : JitConstant(f); \
  }
#define JIT_BINARY(name, x_slope, y_slope)                                                                      \
  JIT_FUNCTION_OF_DUALS name(const JitDual &a, const JitDual &b) {                                              \
    const JitLanes x = a.jit_value, y = b.jit_value, f = JIT_MAP_2(x, y, name(x, y));                           \
    return JitChain(f, a, JitVaries(a) ? JitAlong(a, x_slope) : f, b, JitVaries(b) ? JitAlong(b, y_slope) : f); \
  }
#define JIT_STAIRCASE(name)                      \
  JIT_FUNCTION_OF_DUALS name(const JitDual &a) { \
    const JitLanes x = a.jit_value;              \
    return JitConstant(JIT_MAP(x, name(x)));     \
  }
#define JIT_DISCRETE(result, name, value)           \
  static JIT_METHOD result name(const JitDual &a) { \
    const JitLanes x = a.jit_value;                 \
    return (result)JitPickWhole(JIT_MAP(x, value)); \
  }

static JIT_METHOD JitLanes JitInverseRoot(JitLanes x) { return 1 / JIT_MAP(x, sqrt(x)); }
static JIT_METHOD JitLanes JitGaussian(JitLanes x) { return (JitScalar)M_2_SQRTPI * JIT_MAP(x, exp(-x * x)); }
// The share of `x` in the larger of two numbers. As in fmax, a NaN loses.
static JIT_METHOD JitLanes JitShare(JitLanes x, JitLanes y) {
  return x != x ? JitLanes{} : y != y ? JitSplat(1) : (1 + JitSign(x - y)) / 2;
}
// Reusing the power saves a second call, except at zero.
static JIT_METHOD JitLanes JitPowerSlope(JitLanes x, JitLanes y, JitLanes f) {
  const JitLanes at_zero = y == 1 ? y : y == 0 ? y : y > 1 ? JitLanes{} : y / x;

  return x == 0 ? at_zero : y * f / x;
}
static JIT_METHOD JitLanes JitQuotient(JitLanes x, JitLanes y, JitLanes rest) {
  const JitLanes quotient = (x - rest) / y;

  return JIT_MAP(quotient, rint(quotient));
}

// The formatter takes these lines for one statement.
// clang-format off
JIT_UNARY(sqrt, (JitScalar)0.5 / f)
JIT_UNARY(cbrt, 1 / (3 * f * f))
JIT_UNARY(exp, f)
JIT_UNARY(exp2, (JitScalar)M_LN2 * f)
JIT_UNARY(expm1, JIT_MAP(x, exp(x)))
JIT_UNARY(log, 1 / x)
JIT_UNARY(log2, (JitScalar)M_LOG2E / x)
JIT_UNARY(log10, (JitScalar)M_LOG10E / x)
JIT_UNARY(log1p, 1 / (1 + x))
JIT_UNARY(sin, JIT_MAP(x, cos(x)))
JIT_UNARY(cos, -JIT_MAP(x, sin(x)))
JIT_UNARY(tan, 1 + f * f)
JIT_UNARY(asin, JitInverseRoot((1 - x) * (1 + x)))
JIT_UNARY(acos, -JitInverseRoot((1 - x) * (1 + x)))
JIT_UNARY(atan, 1 / (1 + x * x))
JIT_UNARY(sinh, JIT_MAP(x, cosh(x)))
JIT_UNARY(cosh, JIT_MAP(x, sinh(x)))
JIT_UNARY(tanh, JIT_MAP(x, 1 / (cosh(x) * cosh(x))))
JIT_UNARY(asinh, JitInverseRoot(x * x + 1))
JIT_UNARY(acosh, JitInverseRoot((x - 1) * (x + 1)))
JIT_UNARY(atanh, 1 / ((1 - x) * (1 + x)))
JIT_UNARY(erf, JitGaussian(x))
JIT_UNARY(erfc, -JitGaussian(x))
JIT_UNARY(lgamma, JIT_MAP(x, JitDigamma(x)))
JIT_UNARY(tgamma, f * JIT_MAP(x, JitDigamma(x)))
JIT_UNARY(fabs, JitSign(x))
JIT_BINARY(pow, JitPowerSlope(x, y, f), f == 0 ? f : f * JIT_MAP(x, log(x)))
JIT_BINARY(atan2, y / (x * x + y * y), -x / (x * x + y * y))
JIT_BINARY(hypot, f == 0 ? f : x / f, f == 0 ? f : y / f)
JIT_BINARY(fmax, JitShare(x, y), JitShare(y, x))
JIT_BINARY(fmin, JitShare(-x, -y), JitShare(-y, -x))
JIT_BINARY(fdim, JitShare(x, y), -JitShare(x, y))
JIT_BINARY(copysign, JitSign(x) * JitSign(f), JitLanes{})
JIT_BINARY(fmod, JitSplat(1), -JitQuotient(x, y, f))
JIT_BINARY(remainder, JitSplat(1), -JitQuotient(x, y, f))
JIT_BINARY(nextafter, JitSplat(1), JitLanes{})
JIT_STAIRCASE(ceil) JIT_STAIRCASE(floor) JIT_STAIRCASE(trunc) JIT_STAIRCASE(round) JIT_STAIRCASE(rint)
JIT_STAIRCASE(nearbyint) JIT_STAIRCASE(logb)
JIT_DISCRETE(bool, isnan, !!isnan(x)) JIT_DISCRETE(bool, isinf, !!isinf(x)) JIT_DISCRETE(bool, isfinite, !!isfinite(x))
JIT_DISCRETE(bool, signbit, !!signbit(x)) JIT_DISCRETE(long, lround, round(x)) JIT_DISCRETE(long, lrint, rint(x))
JIT_DISCRETE(long, llround, round(x)) JIT_DISCRETE(long, llrint, rint(x))

JIT_FUNCTION_OF_DUALS abs(const JitDual &a) { return fabs(a); }
// clang-format on

JIT_FUNCTION_OF_DUALS fma(const JitDual &a, const JitDual &b, const JitDual &c) { return a * b + c; }
JIT_FUNCTION_OF_DUALS ldexp(const JitDual &a, int exponent) { return a * ldexp(1.0, exponent); }
JIT_FUNCTION_OF_DUALS scalbn(const JitDual &a, int exponent) { return ldexp(a, exponent); }

JIT_FUNCTION_OF_DUALS frexp(const JitDual &a, int *exponent) {
  *exponent = a != 0 && isfinite(a) ? (int)logb(a) + 1 : 0;
  return ldexp(a, -*exponent);
}

JIT_FUNCTION_OF_DUALS modf(JitDual a, JitDual *whole) {
  *whole = trunc(a);
  return a - *whole;
}
