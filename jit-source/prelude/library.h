// The functions of C's library, with C's prototypes. A device overloads its own, so that `sqrt(4)` is ambiguous there,
// and OpenCL C lacks some and gives `abs` another type. The adapter leads each name to the one with `jit_std_` before
// it.
#pragma once

// What the source sees in place of the macros that tell the language.
#if defined(__cplusplus) && !(defined(JIT_READS_C) && defined(JIT_SOURCE_IS_C))
#define JIT_CPLUSPLUS __cplusplus
#else
#define JIT_STDC_VERSION 201112L
#endif

// `least` is the least normal number of the argument's own type.
JIT_INLINE int JitClassify(JitDouble x, JitDouble least) {
  if (isnan(x)) return FP_NAN;
  if (isinf(x)) return FP_INFINITE;
  return x == 0 ? FP_ZERO : fabs(x) < least ? FP_SUBNORMAL : FP_NORMAL;
}
JIT_INLINE int JitIsNormal(JitDouble x, JitDouble least) { return JitClassify(x, least) == FP_NORMAL; }
JIT_INLINE int JitIsLessGreater(JitDouble x, JitDouble y) { return x < y || x > y; }
JIT_INLINE int JitIsUnordered(JitDouble x, JitDouble y) { return isnan(x) || isnan(y); }

#define JIT_LEAST_NORMAL(x) (sizeof(x) == sizeof(float) ? 0x1p-126 : 0x1p-1022)
#define jit_std_fpclassify(x) JitClassify(x, JIT_LEAST_NORMAL(x))
#define jit_std_isnormal(x) JitIsNormal(x, JIT_LEAST_NORMAL(x))
#define jit_std_isgreater(x, y) ((x) > (y))
#define jit_std_isgreaterequal(x, y) ((x) >= (y))
#define jit_std_isless(x, y) ((x) < (y))
#define jit_std_islessequal(x, y) ((x) <= (y))
#define jit_std_islessgreater(x, y) JitIsLessGreater(x, y)
#define jit_std_isunordered(x, y) JitIsUnordered(x, y)

#if defined(JIT_READS_C)

#if defined(JIT_OPENCL)
#define JIT_OVERLOAD JIT_INLINE __attribute__((overloadable))
#define JIT_ABS(x) abs(x)  // Oclgrind cannot run what its compiler makes of the other form.
#else
#define JIT_OVERLOAD JIT_INLINE
#define JIT_ABS(x) ((x) < 0 ? -(x) : (x))
#endif

#define JIT_TEST(name)                                         \
  JIT_OVERLOAD int jit_std_##name(float x) { return name(x); } \
  JIT_IF_DOUBLE(JIT_OVERLOAD int jit_std_##name(double x) { return name(x); })
#if defined(JIT_OPENCL) && !defined(cl_khr_fp64)
#define JIT_IF_DOUBLE(definition)
#else
#define JIT_IF_DOUBLE(definition) definition
#endif

// `body` is written for the type JitReal. The names come pasted, since PoCL's built-ins are macros.
#define JIT_FUNCTION(double_name, float_name, result, parameters, body) \
  JIT_INLINE  result(JitDouble)                                         \
  double_name parameters(JitDouble) {                                   \
    typedef JitDouble JitReal;                                          \
    body;                                                               \
  }                                                                     \
  JIT_INLINE result(float) float_name parameters(float) {               \
    typedef float JitReal;                                              \
    body;                                                               \
  }
#define JIT_REAL(type) type
#define JIT_INT(type) int
#define JIT_LONG(type) long
#define JIT_X(type) (type x)
#define JIT_X_Y(type) (type x, type y)
#define JIT_X_Y_Z(type) (type x, type y, type z)
#define JIT_X_N(type) (type x, int n)
#define JIT_X_LONG_N(type) (type x, long n)
#define JIT_X_DOUBLE_Y(type) (type x, JitDouble y)
#define JIT_X_EXPONENT(type) (type x, int *exponent)
#define JIT_X_WHOLE(type) (type x, type * whole)
#define JIT_X_Y_QUOTIENT(type) (type x, type y, int *quotient)
#define JIT_MATH(name, result, parameters, body) \
  JIT_FUNCTION(jit_std_##name, jit_std_##name##f, result, parameters, body)
#define JIT_MATH_1(name) JIT_FUNCTION(jit_std_##name, jit_std_##name##f, JIT_REAL, JIT_X, return name(x))
#define JIT_MATH_2(name) JIT_FUNCTION(jit_std_##name, jit_std_##name##f, JIT_REAL, JIT_X_Y, return name(x, y))

// The formatter takes these lines for one statement.
// clang-format off
JIT_TEST(isfinite) JIT_TEST(isinf) JIT_TEST(isnan) JIT_TEST(signbit)
JIT_MATH_1(acos) JIT_MATH_1(acosh) JIT_MATH_1(asin) JIT_MATH_1(asinh) JIT_MATH_1(atan) JIT_MATH_1(atanh)
JIT_MATH_1(cbrt) JIT_MATH_1(ceil) JIT_MATH_1(cos) JIT_MATH_1(cosh) JIT_MATH_1(erf) JIT_MATH_1(erfc) JIT_MATH_1(exp)
JIT_MATH_1(exp2) JIT_MATH_1(expm1) JIT_MATH_1(fabs) JIT_MATH_1(floor) JIT_MATH_1(lgamma) JIT_MATH_1(log)
JIT_MATH_1(log10) JIT_MATH_1(log1p) JIT_MATH_1(log2) JIT_MATH_1(logb) JIT_MATH_1(rint) JIT_MATH_1(round) JIT_MATH_1(sin)
JIT_MATH_1(sinh) JIT_MATH_1(sqrt) JIT_MATH_1(tan) JIT_MATH_1(tanh) JIT_MATH_1(tgamma) JIT_MATH_1(trunc)
JIT_MATH_2(atan2) JIT_MATH_2(copysign) JIT_MATH_2(fdim) JIT_MATH_2(fmax) JIT_MATH_2(fmin) JIT_MATH_2(fmod)
JIT_MATH_2(hypot) JIT_MATH_2(nextafter) JIT_MATH_2(pow) JIT_MATH_2(remainder)
JIT_MATH(fma, JIT_REAL, JIT_X_Y_Z, return fma(x, y, z))
JIT_MATH(nearbyint, JIT_REAL, JIT_X, return rint(x))
JIT_MATH(lrint, JIT_LONG, JIT_X, return (long)rint(x))
JIT_MATH(llrint, JIT_LONG, JIT_X, return (long)rint(x))
JIT_MATH(lround, JIT_LONG, JIT_X, return (long)round(x))
JIT_MATH(llround, JIT_LONG, JIT_X, return (long)round(x))
JIT_MATH(ilogb, JIT_INT, JIT_X, return x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : ilogb(x))
JIT_MATH(ldexp, JIT_REAL, JIT_X_N, return ldexp(x, n))
JIT_MATH(scalbn, JIT_REAL, JIT_X_N, return ldexp(x, n))
JIT_MATH(scalbln, JIT_REAL, JIT_X_LONG_N, return ldexp(x, (int)(n < -9999 ? -9999 : n > 9999 ? 9999 : n)))
JIT_MATH(frexp, JIT_REAL, JIT_X_EXPONENT, int n; x = frexp(x, &n); *exponent = n; return x)
JIT_MATH(modf, JIT_REAL, JIT_X_WHOLE, JitReal part; x = modf(x, &part); *whole = part; return x)
JIT_MATH(remquo, JIT_REAL, JIT_X_Y_QUOTIENT, int n; x = remquo(x, y, &n); *quotient = n; return x)
JIT_MATH(nexttoward, JIT_REAL, JIT_X_DOUBLE_Y,
         return x == y ? (JitReal)y : nextafter(x, (JitReal)((y - x) * JIT_INFINITY)))

#define jit_std_nan(tag) ((JitDouble)JIT_NAN)
#define jit_std_nanf(tag) JIT_NAN

JIT_INLINE long jit_std_labs(long x) { return JIT_ABS(x); }
// clang-format on
JIT_INLINE long jit_std_llabs(long x) { return jit_std_labs(x); }
JIT_INLINE long jit_std_imaxabs(long x) { return jit_std_labs(x); }

JIT_OVERLOAD int jit_std_abs(int x) { return JIT_ABS(x); }
// A header may have been compiled as C++, where `abs` keeps its argument's type.
#if !defined(JIT_SOURCE_IS_C)
JIT_OVERLOAD int   jit_std_abs(unsigned x) { return jit_std_abs((int)x); }
JIT_OVERLOAD long  jit_std_abs(long x) { return jit_std_labs(x); }
JIT_OVERLOAD long  jit_std_abs(unsigned long x) { return jit_std_labs((long)x); }
JIT_OVERLOAD float jit_std_abs(float x) { return fabs(x); }
JIT_IF_DOUBLE(JIT_OVERLOAD double jit_std_abs(double x) { return fabs(x); })
#if !defined(JIT_OPENCL)
JIT_OVERLOAD long jit_std_abs(long long x) { return jit_std_labs(x); }
#endif
#endif

#endif
