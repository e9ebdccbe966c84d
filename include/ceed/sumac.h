/// @file
/// Sumac's additions to the libCEED API.
#ifndef CEED_SUMAC_H
#define CEED_SUMAC_H

#include "ceed.h"

/// Lends the name of the device that the context computes on, such as `NVIDIA H100 80GB HBM3`, or `host`.
CEED_EXTERN int SumacGetDeviceName(Ceed ceed, const char **name);

/// Computes the dot product of two vectors of one length and one context, where their data is.
CEED_EXTERN int SumacVectorDot(CeedVector x, CeedVector y, CeedScalar *result);

/// Prints how the backend applies the operator: the plan it chose, why it passed over faster ones, and on a device the
/// kernel's registers and shared memory. The same follows for each kind of assembly that has been done. The text is for
/// people, and may change between releases.
CEED_EXTERN int SumacOperatorViewPlan(CeedOperator op, FILE *stream);

#endif
