// The kernels, compiled for AVX2 with FMA.
#include "backends/cpu/kernels/all.h"

const Kernels avx2_kernels = KERNEL_TABLE("avx2");
