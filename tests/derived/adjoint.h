// The identity that defines a transpose.
#pragma once

#include <math.h>

#include "support/small_operator.h"

// Expects <A u, v> = <u, A^T v> for random vectors, and returns the transpose.
static inline CeedOperator ExpectAdjoint(CeedOperator op) {
  Ceed         ceed = CeedOperatorReturnCeed(op);
  CeedOperator transpose;
  CeedSize     in_length, out_length;
  CeedScalar   forward, backward, norm;

  SumacOperatorCreateTranspose(op, &transpose);
  CeedOperatorGetActiveVectorLengths(op, &in_length, &out_length);
  CeedVector u = Noise(ceed, in_length), v = Noise(ceed, out_length);
  CeedVector product = Noise(ceed, out_length), transposed_product = Noise(ceed, in_length);

  CeedOperatorApply(Keep(transpose), v, transposed_product, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(op, u, product, CEED_REQUEST_IMMEDIATE);
  SumacVectorDot(product, v, &forward);
  SumacVectorDot(u, transposed_product, &backward);
  CeedVectorNorm(product, CEED_NORM_2, &norm);
  EXPECT(norm > 1e-3);
  EXPECT_CLOSE(backward / norm, forward / norm);
  return transpose;
}

static inline const char *PlanOf(CeedOperator op) {
  SumacOperatorViewPlan(op, StartCapture());
  return EndCapture();
}
