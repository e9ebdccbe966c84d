// The public calls that compute the assembled QFunction, D, and that govern its reuse.
#include "interface/operator/assembly/assemble.h"
#include "interface/operator/assembly/groups.h"
#include "interface/operator/plan.h"
#include "interface/operator/ready.h"
#include "interface/operator/terms.h"
#include "interface/request.h"

static int CheckArguments(CeedOperator op, CeedVector *assembled, CeedElemRestriction *rstr) {
  CEED_REQUIRE_POINTER(CeedOf(op), assembled);
  CEED_REQUIRE_POINTER(CeedOf(op), rstr);
  CEED_CALL(OperatorMakeReady(op));
  CEED_REQUIRE(CeedOf(op), !op->is_composite, CEED_ERROR_UNSUPPORTED,
               "op is a composite; assemble the QFunction of each of its terms");
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorLinearAssembleQFunction(CeedOperator op, CeedVector *assembled, CeedElemRestriction *rstr,
                                        CeedRequest *request) {
  CEED_ENTER(op);
  int                 err    = CEED_ERROR_SUCCESS;
  CeedElemRestriction layout = NULL;

  CompleteRequest(request);
  CEED_TRY(CheckArguments(op, assembled, rstr));
  CEED_TRY(TermCreateAssembledLayout(op, &layout));
  CEED_TRY(TermEvaluateAssembled(op, assembled));
  *rstr = ObjectRetain(layout);
done:
  ObjectRelease(layout);
  return err;
}

int CeedOperatorLinearAssembleQFunctionBuildOrUpdate(CeedOperator op, CeedVector *assembled, CeedElemRestriction *rstr,
                                                     CeedRequest *request) {
  CEED_ENTER(op);
  CompleteRequest(request);
  CEED_CALL(CheckArguments(op, assembled, rstr));
  CEED_CALL(TermUpdateAssembled(op));
  if (!*assembled) *rstr = NULL;
  CEED_CALL(ObjectAssign(op->assembled_cache->values, assembled));
  return ObjectAssign(op->assembled_cache->layout, rstr);
}

static int EnsureCaches(CeedOperator op) {
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_terms; i++) CEED_CALL(TermEnsureAssembledCache(op->terms[i]));
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetQFunctionAssemblyReuse(CeedOperator op, bool reuse_assembly_data) {
  CEED_ENTER(op);
  CEED_CALL(EnsureCaches(op));
  for (int i = 0; i < op->num_terms; i++) {
    op->terms[i]->assembled_cache->is_reused   = reuse_assembly_data;
    op->terms[i]->assembled_cache->is_outdated = true;
  }
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(CeedOperator op, bool needs_data_update) {
  CEED_ENTER(op);
  CEED_CALL(EnsureCaches(op));
  for (int i = 0; i < op->num_terms; i++) op->terms[i]->assembled_cache->is_outdated = needs_data_update;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorAssemblyDataStrip(CeedOperator op) {
  CEED_ENTER(op);
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_terms; i++) {
    TermDropAssembled(op->terms[i]);
    TermDropAssemblyData(op->terms[i]);
    for (Action action = ACTION_QFUNCTION; action < NUM_ACTIONS; action++) TermDropPlan(op->terms[i], action);
  }
  return CEED_ERROR_SUCCESS;
}
