// The types of C's standard headers, as macros, because some compilers have typedefs of their own for them, in and out
// of namespaces.
#pragma once

typedef signed char    JitInt8;
typedef unsigned char  JitUint8;
typedef unsigned short JitUint16;
typedef unsigned int   JitUint32;
typedef unsigned long  JitUint64;
typedef struct __attribute__((aligned(16))) {
  char bytes[32];
} JitMaxAlign;

#define int8_t JitInt8
#define uint8_t JitUint8
#define int16_t short
#define uint16_t JitUint16
#define int32_t int
#define uint32_t JitUint32
#define int64_t long
#define uint64_t JitUint64
#define int_least8_t JitInt8
#define uint_least8_t JitUint8
#define int_least16_t short
#define uint_least16_t JitUint16
#define int_least32_t int
#define uint_least32_t JitUint32
#define int_least64_t long
#define uint_least64_t JitUint64
#define int_fast8_t JitInt8
#define uint_fast8_t JitUint8
#define int_fast16_t long
#define uint_fast16_t JitUint64
#define int_fast32_t long
#define uint_fast32_t JitUint64
#define int_fast64_t long
#define uint_fast64_t JitUint64
#define intmax_t long
#define uintmax_t JitUint64
#define intptr_t long
#define uintptr_t JitUint64
#define ptrdiff_t long
#define max_align_t JitMaxAlign
#if defined(JIT_OPENCL)
#define wchar_t int
#endif

// NVRTC has no built-in functions for these, and a constant expression may not overflow.
#if defined(__clang__)
#define JIT_INFINITY __builtin_huge_valf()
#define JIT_NAN __builtin_nanf("")
#else
#define JIT_INFINITY __int_as_float(0x7f800000)
#define JIT_NAN __int_as_float(0x7fc00000)
#endif
