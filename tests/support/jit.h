// For tests of run-time compilation: files that a test writes, and operators that only run a QFunction.
#pragma once

#include "support/test.h"

#define QFUNCTION_PARAMETERS "(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)"

// False on a resource that only compiles, where results mean nothing.
bool ResourceRuns(void);
bool ResourceIsOpenCL(void);

// The path of `name` in a folder that is removed when the program ends. In scratch memory.
char *TemporaryPath(const char *name);

// Writes the file at TemporaryPath(name), making its folders.
void WriteFile(const char *name, const char *text);

// An operator on `length` points, with one input and `num_outputs` values at each, point after point. `context` is
// optional. With no host `function`, OpenCL has nothing to fall back on.
CeedOperator PointwiseOperator(Ceed ceed, CeedQFunctionUser function, const char *locator, CeedQFunctionContext context,
                               CeedInt length, CeedInt num_outputs);

// Applies such an operator of one point to `input`, and destroys it. The result is in scratch memory.
CeedScalar *Evaluate(CeedOperator op, CeedScalar input);
