// The part of a generated source that holds the user's QFunction.
#pragma once

#include "core/qfunction.h"
#include "core/text.h"

// Appends the user's source and, after it, the one function through which kernels run it at a point:
//   JIT_INLINE void QFunction(JIT_GLOBAL void *context, const CeedScalar *r_in, CeedScalar *r_out)
// The two private arrays hold the values of all inputs and of all outputs, field after field. The source may change
// the meaning of common words, so include embedded files first, and use only JIT_ words and plain C after it.
int EmitQFunction(Text *source, CeedQFunction qf, size_t context_size);

// Appends another function like QFunction. `known`, unless NULL, is a condition on `context` that holds at every call.
void EmitQFunctionWrapper(Text *source, CeedQFunction qf, size_t context_size, const char *name, const char *known);

// Appends a scalar as a literal that keeps every bit.
void AppendLiteral(Text *source, CeedScalar value);
