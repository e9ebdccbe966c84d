#ifndef CEED_HIP_H
#define CEED_HIP_H

#include <hip/hip_runtime.h>

#include "ceed.h"

CEED_EXTERN int CeedQFunctionSetHIPUserFunction(CeedQFunction qf, hipFunction_t f);

#endif
