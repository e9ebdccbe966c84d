// The kernels, compiled for AVX-512.
#include "backends/cpu/kernels/all.h"

const Kernels avx512_kernels = KERNEL_TABLE("avx512");
