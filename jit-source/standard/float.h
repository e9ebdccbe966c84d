// C's <float.h>. A device has no `long double`, but a condition may ask about the host's.
#pragma once

#define FLT_RADIX 2
#define FLT_ROUNDS 1
#define FLT_EVAL_METHOD 0
#define DECIMAL_DIG JIT_HOST_DECIMAL_DIG

#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_DECIMAL_DIG 9
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_HAS_SUBNORM 1
#define FLT_EPSILON 0x1p-23f
#define FLT_MIN 0x1p-126f
#define FLT_TRUE_MIN 0x1p-149f
#define FLT_MAX 0x1.fffffep127f

#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_DECIMAL_DIG 17
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_HAS_SUBNORM 1
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_TRUE_MIN 0x1p-1074
#define DBL_MAX 0x1.fffffffffffffp1023

#define LDBL_MANT_DIG JIT_HOST_LDBL_MANT_DIG
#define LDBL_DIG JIT_HOST_LDBL_DIG
#define LDBL_DECIMAL_DIG JIT_HOST_LDBL_DECIMAL_DIG
#define LDBL_MIN_EXP JIT_HOST_LDBL_MIN_EXP
#define LDBL_MAX_EXP JIT_HOST_LDBL_MAX_EXP
#define LDBL_MIN_10_EXP JIT_HOST_LDBL_MIN_10_EXP
#define LDBL_MAX_10_EXP JIT_HOST_LDBL_MAX_10_EXP
#define LDBL_HAS_SUBNORM 1
#define LDBL_EPSILON jit_declined_long_double
#define LDBL_MIN jit_declined_long_double
#define LDBL_TRUE_MIN jit_declined_long_double
#define LDBL_MAX jit_declined_long_double
