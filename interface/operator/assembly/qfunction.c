// The public calls that assemble a QFunction into its matrix D at each point, and that govern the reuse of D.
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
  CEED_TRY(LeafCreateJacobianLayout(op, &layout));
  CEED_TRY(LeafEvaluateJacobian(op, assembled));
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
  CEED_CALL(LeafUpdateJacobian(op));
  if (!*assembled) *rstr = NULL;
  CEED_CALL(ObjectAssign(op->jacobian_cache->values, assembled));
  return ObjectAssign(op->jacobian_cache->layout, rstr);
}

static int EnsureCaches(CeedOperator op) {
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_leaves; i++) CEED_CALL(LeafEnsureJacobianCache(op->leaves[i]));
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetQFunctionAssemblyReuse(CeedOperator op, bool reuse_assembly_data) {
  CEED_ENTER(op);
  CEED_CALL(EnsureCaches(op));
  for (int i = 0; i < op->num_leaves; i++) {
    op->leaves[i]->jacobian_cache->is_reused   = reuse_assembly_data;
    op->leaves[i]->jacobian_cache->is_outdated = true;
  }
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(CeedOperator op, bool needs_data_update) {
  CEED_ENTER(op);
  CEED_CALL(EnsureCaches(op));
  for (int i = 0; i < op->num_leaves; i++) op->leaves[i]->jacobian_cache->is_outdated = needs_data_update;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorAssemblyDataStrip(CeedOperator op) {
  CEED_ENTER(op);
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_leaves; i++) {
    LeafDropJacobian(op->leaves[i]);
    LeafDropAssemblyData(op->leaves[i]);
    for (Action action = ACTION_JACOBIAN; action < NUM_ACTIONS; action++) LeafDropPlan(op->leaves[i], action);
  }
  return CEED_ERROR_SUCCESS;
}
