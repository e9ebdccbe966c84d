#include "interface/operator/preconditioners/scaling.h"

#include "interface/operator/create.h"
#include "interface/operator/field.h"
#include "interface/operator/ready.h"
#include "interface/qfunction/gallery.h"
#include "interface/qfunction/qfunction.h"

static CeedEvalMode ModeOf(Space space) { return IsObject(space.basis) ? CEED_EVAL_INTERP : CEED_EVAL_NONE; }

int CreateScalingOperator(Ceed ceed, Space in, CeedElemRestriction scale_rstr, CeedVector scale, Space out,
                          CeedOperator *op) {
  const CeedInt num_comp = scale_rstr->num_comp;
  int           err      = CEED_ERROR_SUCCESS;
  CeedQFunction qf       = NULL;
  CeedOperator  fresh    = NULL;

  CEED_TRY(QFunctionCreateByName(ceed, "Scale", &qf));
  CEED_TRY(QFunctionAddInput(qf, "input", num_comp, ModeOf(in)));
  CEED_TRY(QFunctionAddInput(qf, "scale", num_comp, CEED_EVAL_NONE));
  CEED_TRY(QFunctionAddOutput(qf, "output", num_comp, ModeOf(out)));
  qf->flops               = num_comp;
  qf->is_context_writable = false;
  CEED_TRY(OperatorCreate(ceed, qf, false, &fresh));
  CEED_TRY(OperatorSetField(fresh, "input", in.rstr, in.basis, CEED_VECTOR_ACTIVE));
  CEED_TRY(OperatorSetField(fresh, "scale", scale_rstr, CEED_BASIS_NONE, scale));
  CEED_TRY(OperatorSetField(fresh, "output", out.rstr, out.basis, CEED_VECTOR_ACTIVE));
  CEED_TRY(OperatorMakeReady(fresh));
  *op = ObjectRetain(fresh);
done:
  ObjectRelease(fresh);
  ObjectRelease(qf);
  return err;
}
