// The kernels, compiled for the instruction set that every processor of the target has.
#include "backends/cpu/kernels/all.h"

const Kernels baseline_kernels = KERNEL_TABLE("baseline");
