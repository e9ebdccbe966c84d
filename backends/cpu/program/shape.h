// Chooses the shape of a batch from an operator's sizes.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "backends/cpu/tuning.h"

// The number of elements in a batch: 1, or a multiple of the number of lanes.
CeedInt ChooseWidth(const Problem *problem, const Kernels *kernels, const BatchTuning *tuning);

// For a basis that is applied by itself: the most elements that are best as one batch, and a larger call's width.
CeedSize MostInOneBatch(CeedBasis basis, const BatchTuning *tuning);
CeedInt  ChooseBasisWidth(CeedBasis basis, const Kernels *kernels, const BatchTuning *tuning);

// The number of QFunction calls for a batch: one, or one for each z plane of points.
CeedInt ChoosePlanes(const Problem *problem, const BatchTuning *tuning, CeedInt width);

// Whether a field is trilinear, and cheapest to evaluate from its corners one plane at a time.
bool IsLinear(const Field *field);

// At points, the QFunction gets a multiple of this many points, to suit both its vector length and the lanes.
CeedSize PointMultiple(const Problem *problem, const Kernels *kernels);

// The evaluation of an input that is read in a packed form, or NULL.
const Evaluation *PackedEvaluation(const Problem *problem, const Field *field);
