#include "interface/operator/create.h"

#include <stdlib.h>

#include "interface/object.h"
#include "interface/operator/assembly/groups.h"
#include "interface/operator/assembly/stored.h"
#include "interface/operator/context.h"
#include "interface/operator/field.h"
#include "interface/operator/graph.h"
#include "interface/operator/plan.h"
#include "interface/operator/point_data.h"
#include "interface/operator/ready.h"
#include "interface/operator/view.h"

static int Clear(CeedObject object) {
  CeedOperator op  = (CeedOperator)object;
  int          err = CEED_ERROR_SUCCESS;

  for (Action action = 0; action < NUM_ACTIONS; action++) TermDropPlan(op, action);
  OperatorDropGraphs(op);
  TermClearPacking(op);
  TermDropAssembled(op);
  TermDropAssemblyData(op);
  OperatorClearLabels(op);
  OperatorClearSlots(op);
  OperatorClearFields(op);
  MirrorClear(&op->input_copy);
  for (CeedInt i = 0; i < op->composite.num_subs; i++) err = FirstError(err, ObjectRelease(op->composite.subs[i]));
  ObjectRelease(op->assembled_layout);
  ObjectRelease(op->points);
  ObjectRelease(op->coordinates);
  err = FirstError(err, ObjectRelease(op->qf));
  err = FirstError(err, ObjectRelease(op->dqf));
  err = FirstError(err, ObjectRelease(op->dqfT));
  free(op->composite.subs);
  free(op->terms);
  free(op->first_writes);
  free(op->name);
  return err;
}

static const ObjectType operator_type = {
    .name = "CeedOperator", .size = sizeof(struct CeedOperator_private), .view = OperatorView, .clear = Clear};

int OperatorCreate(Ceed ceed, CeedQFunction qf, bool is_at_points, CeedOperator *op) {
  int          err   = CEED_ERROR_SUCCESS;
  CeedOperator fresh = NULL;

  CEED_TRY(ObjectCreate(ceed, &operator_type, &fresh));
  CEED_TRY(CEED_NEW(ceed, 1, &fresh->terms));
  fresh->terms[0]       = fresh;
  fresh->num_terms      = 1;
  fresh->qf             = ObjectRetain(qf);
  fresh->is_at_points   = is_at_points;
  fresh->point_settings = ceed->settings.point_data;
  *op                   = ObjectRetain(fresh);
done:
  ObjectRelease(fresh);
  return err;
}

static int CreateSingle(Ceed ceed, CeedQFunction qf, CeedQFunction dqf, CeedQFunction dqfT, bool is_at_points,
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
  return CreateSingle(ceed, qf, dqf, dqfT, false, op);
}

int CeedOperatorCreateAtPoints(Ceed ceed, CeedQFunction qf, CeedQFunction dqf, CeedQFunction dqfT, CeedOperator *op) {
  CEED_ENTER(ceed);
  return CreateSingle(ceed, qf, dqf, dqfT, true, op);
}

int CompositeCreate(Ceed ceed, CeedOperator *op) {
  CEED_CALL(ObjectCreate(ceed, &operator_type, op));
  (*op)->is_composite              = true;
  (*op)->composite.lengths[INPUTS] = (*op)->composite.lengths[OUTPUTS] = -1;
  return CEED_ERROR_SUCCESS;
}

int CeedOperatorCreateComposite(Ceed ceed, CeedOperator *op) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, op);
  return CompositeCreate(ceed, op);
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
