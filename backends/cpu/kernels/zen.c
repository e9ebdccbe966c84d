// The kernels, compiled for AVX-512, with the prefetches that AMD's Zen cores want.
#define PREFETCHES_IN_SEQUENCE
#include "backends/cpu/kernels/all.h"

const Kernels zen_kernels = KERNEL_TABLE("avx512-zen");
