// What a device lacks of C's standard headers. Includes of those are dropped.
#pragma once

// Macros, because some compilers have typedefs of their own for these, in and out of namespaces.
typedef signed char    JitInt8;
typedef unsigned char  JitUint8;
typedef unsigned short JitUint16;
typedef unsigned int   JitUint32;
typedef unsigned long  JitUint64;
#define int8_t JitInt8
#define int16_t short
#define int32_t int
#define int64_t long
#define ptrdiff_t long
#define uint8_t JitUint8
#define uint16_t JitUint16
#define uint32_t JitUint32
#define uint64_t JitUint64

#ifndef NULL
#define NULL 0
#endif

#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#endif
#ifndef INT32_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#endif

#ifndef FLT_EPSILON
#define FLT_EPSILON 0x1p-23f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#endif
#ifndef DBL_EPSILON
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#endif

// NVRTC has no built-in functions for these, and a constant expression may not overflow.
#ifndef INFINITY
#if defined(__clang__)
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
#else
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
#endif
#ifndef HUGE_VAL
#define HUGE_VAL ((JitDouble)INFINITY)
#endif

#ifndef M_PI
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
#endif
