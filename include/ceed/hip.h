/// @file
/// QFunctions that the caller has compiled for HIP.
#ifndef CEED_HIP_H
#define CEED_HIP_H

#include <hip/hip_runtime.h>

#include "ceed.h"

/// Has HIP backends launch `f` in place of compiling the QFunction's source; other backends ignore it.
/// The kernel's parameters are those given in ceed/cuda.h. The caller keeps `f` loaded.
CEED_EXTERN int CeedQFunctionSetHIPUserFunction(CeedQFunction qf, hipFunction_t f);

#endif
