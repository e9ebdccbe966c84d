// The shape of a batch, chosen from an operator's sizes.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "backends/cpu/tuning.h"

// 1, or a multiple of the number of lanes.
CeedInt ChooseWidth(const Problem *problem, const Kernels *kernels, const BatchTuning *tuning);

// Into how many calls of the QFunction a batch is cut: one, or one for each plane of points.
CeedInt ChoosePlanes(const Problem *problem, const BatchTuning *tuning, CeedInt width);

// Whether an input is cheapest to evaluate from its corners a plane at a time, in a batch that has planes.
bool IsLinear(const Field *field);

// The QFunction always gets a multiple of this many points.
CeedSize PointMultiple(const Problem *problem, const Kernels *kernels);
