/// @file
/// QFunctions that the caller has compiled for CUDA.
#ifndef CEED_CUDA_H
#define CEED_CUDA_H

#include <cuda.h>

#include "ceed.h"

/// Has CUDA backends launch `f` in place of compiling the QFunction's source; other backends ignore it.
/// The kernel takes the context's device address, the total point count as `int32_t`, and a struct of 16 input and 16
/// output pointers. The launch is one-dimensional, with at least a thread for each point. The caller keeps `f` loaded.
CEED_EXTERN int CeedQFunctionSetCUDAUserFunction(CeedQFunction qf, CUfunction f);

#endif
