// The Jacobian of a residual, by forward differentiation of its QFunctions.
#include <ceed/sumac.h>

#include "interface/operator/derived/derive.h"
#include "interface/operator/derived/dual.h"
#include "interface/operator/derived/first_use.h"
#include "interface/operator/ready.h"

// A product of dual numbers takes three multiplications, where the residual has one.
enum { FLOPS_PER_RESIDUAL_FLOP = 3 };

static int DeriveJacobian(CeedOperator term, CeedVector state, CeedOperator *result) {
  CeedQFunction qf = term->qf;

  // A derived term is linear, and so its own Jacobian.
  if (qf->source.parent) {
    *result = ObjectRetain(term);
    return CEED_ERROR_SUCCESS;
  }
  CEED_REQUIRE(CeedOf(term), qf->source.kind != SOURCE_NONE, CEED_ERROR_UNSUPPORTED,
               "The QFunction of \"%s\" has no source; a Jacobian is derived from it", OperatorName(term));
  CEED_CALL(TermCreateTangents(term, state, result));
  if (qf->flops >= 0) (*result)->qf->flops = SizeProduct(qf->flops, FLOPS_PER_RESIDUAL_FLOP);
  return ScheduleFirstUseCheck((*result)->qf, term, state);
}

int SumacOperatorCreateJacobian(CeedOperator residual, CeedVector state, CeedOperator *jacobian) {
  CEED_ENTER(residual);
  const Ceed ceed = CeedOf(residual);

  CEED_REQUIRE_POINTER(ceed, jacobian);
  CEED_CALL(OperatorMakeReady(residual));
  CEED_CALL(VectorCheckLength(ceed, state, "state", residual->active_lengths[INPUTS]));
  CEED_CALL(RequireUsableVector(ceed, state, "state"));
  return OperatorDerive(residual, "Jacobian", DeriveJacobian, state, jacobian);
}
