/// @file
/// Sumac's additions to the libCEED API.
#ifndef CEED_SUMAC_H
#define CEED_SUMAC_H

#include "ceed.h"

/// Lends the name of the device that the context computes on, such as `NVIDIA H100 80GB HBM3`, or `host`.
CEED_EXTERN int SumacGetDeviceName(Ceed ceed, const char **name);

/// Computes the dot product of two vectors of one length and one context, where their data is.
CEED_EXTERN int SumacVectorDot(CeedVector x, CeedVector y, CeedScalar *result);

/// Creates a QFunction from the text `source`, which is copied, and which defines the function `name` as a QFunction's
/// file would. The text is compiled when the QFunction is first used: on a CPU backend, by the machine's own compiler.
/// That use fails if the text does not compile, with the compiler's message, in which the text is called `<name>`.
CEED_EXTERN int SumacQFunctionCreateFromSource(Ceed ceed, const char *source, const char *name, CeedQFunction *qf);

/// Prints how the backend applies the operator: the plan it chose, why it passed over faster ones, and on a device the
/// kernel's registers and shared memory. The same follows for each kind of assembly that has been done. The text is for
/// people, and may change between releases.
CEED_EXTERN int SumacOperatorViewPlan(CeedOperator op, FILE *stream);

#endif
