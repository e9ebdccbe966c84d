#ifndef CEED_SUMAC_H
#define CEED_SUMAC_H

#include "ceed.h"

CEED_EXTERN int SumacVectorDot(CeedVector x, CeedVector y, CeedScalar *result);
CEED_EXTERN int SumacOperatorViewPlan(CeedOperator op, FILE *stream);

#endif
