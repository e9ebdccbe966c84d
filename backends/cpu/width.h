// How many elements go into a batch.
#pragma once

#include "backends/cpu/kernels.h"

// 1, or a multiple of the number of lanes.
CeedInt ChooseWidth(const Problem *problem, const Kernels *kernels);

// The QFunction always gets a multiple of this many points.
CeedSize PointMultiple(const Problem *problem, const Kernels *kernels);
