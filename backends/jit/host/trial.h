// Compares a compiled source with its QFunction's pointer, on a call's real data. The two differ if the program was
// built with other macros, or from another version of the file.
#pragma once

#include "core/qfunction.h"

typedef struct {
  const char *objection;    // Why the pointer must be kept, or NULL.
  bool        is_evidence;  // The two agreed, on more than zeros and rounding errors.
} Verdict;

// Makes the call, as QFunctionCall does. The outputs are the compiled function's if it agrees with the pointer, so that
// their bits do not depend on which calls were trials, and otherwise the pointer's.
int CallOnTrial(CeedQFunction qf, CeedQFunctionUser compiled, void *context, CeedInt Q, const CeedScalar *const *in,
                CeedScalar *const *out, Verdict *verdict);
