// The life of an operator, and its name.
#include "interface/operator/operator.h"

#include <stdlib.h>

#include "interface/object.h"

static int Clear(CeedObject object) {
  CeedOperator op  = (CeedOperator)object;
  int          err = CEED_ERROR_SUCCESS;

  for (Action action = 0; action < NUM_ACTIONS; action++) LeafDropPlan(op, action);
  LeafDropJacobian(op);
  LeafDropAssemblyData(op);
  OperatorClearLabels(op);
  OperatorClearSlots(op);
  OperatorClearFields(op);
  MirrorClear(&op->input_copy);
  for (CeedInt i = 0; i < op->num_subs; i++) err = FirstError(err, ObjectRelease(op->subs[i]));
  ObjectRelease(op->jacobian_layout);
  ObjectRelease(op->points);
  ObjectRelease(op->coordinates);
  err = FirstError(err, ObjectRelease(op->qf));
  err = FirstError(err, ObjectRelease(op->dqf));
  err = FirstError(err, ObjectRelease(op->dqfT));
  free(op->subs);
  free(op->leaves);
  free(op->first_writes);
  free(op->name);
  return err;
}

static const ObjectType operator_type = {
    .name = "CeedOperator", .size = sizeof(struct CeedOperator_private), .view = OperatorView, .clear = Clear};

static int RequireReach(Ceed ceed, const void *handle, const char *name, bool is_in_reach) {
  CEED_REQUIRE(ceed, is_in_reach, CEED_ERROR_INCOMPATIBLE,
               "%s belongs to another Ceed (%s), whose memory the operator's (%s) cannot use", name,
               CeedOf(handle)->resource->name, ceed->resource->name);
  return CEED_ERROR_SUCCESS;
}

int RequireUsable(Ceed ceed, const void *handle, const char *name) {
  return RequireReach(ceed, handle, name, !IsObject(handle) || SharesDeviceMemory(ceed, CeedOf(handle)));
}

int RequireUsableVector(Ceed ceed, CeedVector vec, const char *name) {
  return RequireReach(ceed, vec, name, !IsObject(vec) || VectorIsInReach(ceed, vec));
}

int OperatorCreate(Ceed ceed, CeedQFunction qf, bool is_at_points, CeedOperator *op) {
  int          err   = CEED_ERROR_SUCCESS;
  CeedOperator fresh = NULL;

  CEED_TRY(ObjectCreate(ceed, &operator_type, &fresh));
  CEED_TRY(CEED_NEW(ceed, 1, &fresh->leaves));
  fresh->leaves[0]    = fresh;
  fresh->num_leaves   = 1;
  fresh->qf           = ObjectRetain(qf);
  fresh->is_at_points = is_at_points;
  *op                 = ObjectRetain(fresh);
done:
  ObjectRelease(fresh);
  return err;
}

static int CreateLeaf(Ceed ceed, CeedQFunction qf, CeedQFunction dqf, CeedQFunction dqfT, bool is_at_points,
                      CeedOperator *op) {
  CEED_REQUIRE(ceed, IsObject(qf), CEED_ERROR_MINOR, "qf is %s; an operator needs a QFunction",
               qf ? "CEED_QFUNCTION_NONE" : "NULL");
  CEED_REQUIRE_POINTER(ceed, op);
  CEED_CALL(RequireUsable(ceed, qf, "qf"));
  CEED_CALL(OperatorCreate(ceed, qf, is_at_points, op));
  (*op)->dqf  = ObjectRetain(dqf);
  (*op)->dqfT = ObjectRetain(dqfT);
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCreate(Ceed ceed, CeedQFunction qf, CeedQFunction dqf, CeedQFunction dqfT, CeedOperator *op) {
  CEED_ENTER(ceed);
  return CreateLeaf(ceed, qf, dqf, dqfT, false, op);
}

int CeedOperatorCreateAtPoints(Ceed ceed, CeedQFunction qf, CeedQFunction dqf, CeedQFunction dqfT, CeedOperator *op) {
  CEED_ENTER(ceed);
  return CreateLeaf(ceed, qf, dqf, dqfT, true, op);
}

int CeedOperatorCreateComposite(Ceed ceed, CeedOperator *op) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, op);
  CEED_CALL(ObjectCreate(ceed, &operator_type, op));
  (*op)->is_composite = true;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorReference(CeedOperator op) {
  CEED_ENTER(op);
  ObjectRetain(op);
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorReferenceCopy(CeedOperator op, CeedOperator *op_copy) {
  CEED_ENTER_FUNCTION();
  return ObjectAssign(op, op_copy);
}

int CeedOperatorDestroy(CeedOperator *op) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(op);
}

int CeedOperatorGetCeed(CeedOperator op, Ceed *ceed) {
  CEED_ENTER(op);
  return ObjectGetCeed(op, ceed);
}

Ceed CeedOperatorReturnCeed(CeedOperator op) {
  CEED_ENTER_FUNCTION();
  return ObjectReturnCeed(op);
}

int OperatorSetName(CeedOperator op, const char *name) {
  char *copy = NULL;

  if (name && *name) CEED_CALL(CopyString(CeedOf(op), name, &copy));
  free(op->name);
  op->name = copy;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorSetName(CeedOperator op, const char *name) {
  CEED_ENTER(op);
  return OperatorSetName(op, name);
}

const char *OperatorName(CeedOperator op) {
  if (op->name) return op->name;
  return op->is_composite ? "" : QFunctionName(op->qf);
}

int CeedOperatorGetName(CeedOperator op, const char **name) {
  CEED_ENTER(op);
  CEED_RETURN_VALUE(op, name, OperatorName(op));
}
