// QFunctions v = f(u) of one value, written as text, and the operators that run them.
#pragma once

#include "support/jit.h"

enum { NUM_TEXT_POINTS = 37 };  // No multiple of a vector's length.

// The source of a QFunction F, in which `expression` gives v from u. The context is at `c`, as scalars.
#define SOURCE_OF(expression)                                                                            \
  "CEED_QFUNCTION(F)" QFUNCTION_PARAMETERS                                                               \
  " {\n  CeedScalar *c = (CeedScalar *)ctx;\n"                                                           \
  "  for (CeedInt i = 0; i < Q; i++) {\n    const CeedScalar u = in[0][i];\n    out[0][i] = " expression \
  ";\n  }\n"                                                                                             \
  "  return 0;\n}\n"

// The harness destroys all that these functions make.
CeedQFunction FromText(Ceed ceed, const char *source);

// Writes `source` to a temporary file, which with `pointer` makes the QFunction.
CeedQFunction FromFile(Ceed ceed, const char *source, CeedQFunctionUser pointer);

// Lends `data` to the QFunction, as its context.
void SetContextData(CeedQFunction qf, void *data, size_t size);

// Adds the fields to `qf`, and gives an operator on NUM_TEXT_POINTS points.
CeedOperator OperatorOn(CeedQFunction qf);

// Applies such an operator to 1, 2, 3 and so on. ExpectLine wants the result to be `slope` times that.
int  ApplyToRamp(CeedOperator op, CeedVector *result);
void ExpectLine(CeedOperator op, CeedScalar slope);

const char *PlanViewOf(CeedOperator op);  // In scratch memory.
