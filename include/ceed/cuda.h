#ifndef CEED_CUDA_H
#define CEED_CUDA_H

#include <cuda.h>

#include "ceed.h"

CEED_EXTERN int CeedQFunctionSetCUDAUserFunction(CeedQFunction qf, CUfunction f);

#endif
