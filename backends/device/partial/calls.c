#include "backends/device/partial/calls.h"

#include <stdlib.h>

#include "backends/device/fused/dense/plan.h"
#include "backends/device/fused/points/plan.h"
#include "backends/device/generic/basis_apply.h"
#include "backends/device/generic/restriction.h"
#include "backends/device/partial/plan.h"
#include "backends/device/staged/apply.h"

enum { NUM_TRANSPOSE_MODES = 2 };

// Plans a field at its first use, and again after a failure. `num_points` is zero at the caller's points.
static int EnsureFieldPlan(PartialPlan *partial, Ceed ceed, Field field, CeedInt num_points, CeedTransposeMode t_mode) {
  if (PartialPlanIsMade(partial)) return CEED_ERROR_SUCCESS;
  PartialPlanClear(partial);
  return num_points ? PartialPlanCreateForField(partial, ceed, field, num_points, t_mode)
                    : PartialPlanCreateAtPoints(partial, ceed, field, t_mode);
}

int DeviceApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                           CeedScalar *v) {
  const Field  field = {.size = rstr->num_comp, .mode = CEED_EVAL_NONE, .rstr = rstr};
  const Rows   in = {u, 0, rstr->e_strides.comp}, out = {v, 0, rstr->e_strides.comp};
  PartialPlan *plans;

  if (blocks.is_alone || rstr->block_size > 1 || rstr->type == CEED_RESTRICTION_POINTS) {
    return GenericApplyRestriction(rstr, blocks, t_mode, u, v);
  }
  CEED_CALL(PartialPlansOf(rstr, NUM_TRANSPOSE_MODES, &plans));
  CEED_CALL(EnsureFieldPlan(&plans[t_mode], CeedOf(rstr), field, rstr->elem_size, t_mode));
  if (!plans[t_mode].plan) return GenericApplyRestriction(rstr, blocks, t_mode, u, v);
  return PartialPlanRun(&plans[t_mode], (PartialOperands){.num_elem = rstr->num_elem, .in = &in, .out = &out});
}

// A basis has values, a derivative and weights; and at points the first two again.
enum { BASIS_WEIGHTS = 2, BASIS_AT_POINTS, NUM_BASIS_MODES = BASIS_AT_POINTS + 2 };

static int FindBasisPlan(const BasisApplication *application, PartialPlan **partial) {
  const CeedBasis    basis     = application->basis;
  const CeedEvalMode mode      = application->mode;
  const bool         is_weight = mode == CEED_EVAL_WEIGHT;
  const Field        field = {is_weight ? 1 : basis->num_comp * BasisNumDirections(basis, mode), mode, .basis = basis};
  const int          which =
      is_weight ? BASIS_WEIGHTS : (application->num_points ? BASIS_AT_POINTS : 0) + FieldIsDerivative(&field);
  PartialPlan *plans;

  CEED_CALL(PartialPlansOf(basis, NUM_BASIS_MODES * NUM_TRANSPOSE_MODES, &plans));
  *partial = &plans[which * NUM_TRANSPOSE_MODES + application->t_mode];
  return EnsureFieldPlan(*partial, CeedOf(basis), field, application->num_points ? 0 : basis->num_points,
                         application->t_mode);
}

// Evaluation also fills the places that an element does not use, since all of `v` must be written.
static PointCounts CountsOf(const BasisApplication *application) {
  if (application->t_mode == CEED_NOTRANSPOSE)
    return (PointCounts){application->num_elem, .count = application->max_points};
  return (PointCounts){application->num_elem, .counts = application->num_points};
}

int DeviceApplyBasis(const BasisApplication *application) {
  const CeedInt  width      = application->num_points ? application->max_points : application->basis->num_points;
  const CeedSize at_nodes   = (CeedSize)application->num_elem * application->basis->num_nodes;
  const CeedSize at_points  = (CeedSize)application->num_elem * width;
  const bool     is_forward = application->t_mode == CEED_NOTRANSPOSE;
  const Rows     in         = {application->u, 0, is_forward ? at_nodes : at_points};
  const Rows     out        = {application->v, 0, is_forward ? at_points : at_nodes};
  PartialPlan   *partial;

  CEED_CALL(FindBasisPlan(application, &partial));
  if (!partial->plan) return GenericApplyBasis(application);
  if (application->num_points) CEED_CALL(FusedPointsSetCounts(partial->plan, CountsOf(application)));
  return PartialPlanRun(partial, (PartialOperands){.num_elem    = application->num_elem,
                                                   .in          = &in,
                                                   .out         = &out,
                                                   .add         = application->add,
                                                   .width       = width,
                                                   .coordinates = {application->coordinates, 0, at_points}});
}

// Each point is an element of its own, so that one plan serves any number of points.
static int PlanQFunction(PartialPlan *partial, Problem shape) {
  static const Planner *const planners[] = {&fused_dense_planner, &staged_planner, NULL};
  const CeedQFunction         qf         = shape.qf;
  Field                      *fields;

  PartialPlanClear(partial);
  CEED_CALL(CEED_NEW(shape.ceed, qf->num_inputs + qf->num_outputs, &fields));
  shape.num_points = 1;
  shape.in         = (FieldList){.fields = fields, .num_fields = qf->num_inputs};
  shape.out        = (FieldList){.fields = fields + qf->num_inputs, .num_fields = qf->num_outputs};
  for (CeedInt i = 0; i < qf->num_inputs; i++) shape.in.fields[i] = (Field){.size = qf->inputs[i]->size};
  for (CeedInt i = 0; i < qf->num_outputs; i++) shape.out.fields[i] = (Field){.size = qf->outputs[i]->size};
  const int err = PartialPlanCreate(partial, &shape, planners);

  free(fields);
  return err;
}

static int FindQFunctionPlan(CeedQFunction qf, size_t context_size, PartialPlan **partial) {
  const Problem shape = {.ceed = CeedOf(qf), .qf = qf, .context_size = context_size};
  const PlanKey key   = PlanKeyOf(&shape);

  CEED_CALL(PartialPlansOf(qf, 1, partial));
  return PartialPlanIsMade(*partial) && PlanKeysEqual(&(*partial)->key, &key) ? CEED_ERROR_SUCCESS
                                                                              : PlanQFunction(*partial, shape);
}

int DeviceApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q,
                         const CeedScalar *const *in, CeedScalar *const *out) {
  PartialOperands operands = {.num_elem = Q};
  PartialPlan    *partial;

  if (!Q) return CEED_ERROR_SUCCESS;
  CEED_CALL(FindQFunctionPlan(qf, context ? context->bytes : 0, &partial));
  const CeedMemType side = partial->plan->runs_host_context ? CEED_MEM_HOST : CEED_MEM_DEVICE;

  if (context) CEED_CALL(MirrorAccess(context, side, context_access, &operands.context));
  for (CeedInt i = 0; i < qf->num_inputs; i++) partial->arrays[i] = (Rows){in[i], 0, Q};
  for (CeedInt i = 0; i < qf->num_outputs; i++) partial->arrays[qf->num_inputs + i] = (Rows){out[i], 0, Q};
  operands.in  = partial->arrays;
  operands.out = partial->arrays + qf->num_inputs;
  return PartialPlanRun(partial, operands);
}
