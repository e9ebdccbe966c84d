// C's <stdbool.h>. Devices have the three words, but in OpenCL C a condition would read `true` as zero.
#pragma once

#define __bool_true_false_are_defined 1
#define bool bool
#if defined(JIT_OPENCL)
#define true 1
#define false 0
#else
#define true true
#define false false
#endif
