#include "backends/cpu/kernels/all.h"

const Kernels baseline_kernels = KERNEL_TABLE("baseline");
