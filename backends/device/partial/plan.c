#include "backends/device/partial/plan.h"

#include <stdlib.h>

#include "backends/device/fused/dense/plan.h"
#include "backends/device/fused/kronecker/plan.h"
#include "backends/device/fused/points/plan.h"
#include "backends/device/fused/tensor/plan.h"
#include "backends/device/fused/transfer/plan.h"
#include "core/analysis/fields.h"
#include "core/attachment.h"
#include "core/memory.h"

// Of the fused kernels, only a transfer shares a point's values among threads. The others unroll them, and would take
// from seconds to minutes to compile for a restriction with more components than this.
enum { MAX_UNROLLED_COMPONENTS = 512 };

static CeedElemRestriction DescribeRows(const Problem *problem, const Field *field, CeedElemRestriction rstr) {
  const CeedInt elem_size = field->basis ? field->basis->num_nodes : problem->num_points;

  *rstr = (struct CeedElemRestriction_private){.object.ceed = problem->ceed,
                                               .type        = CEED_RESTRICTION_STRIDED,
                                               .elem_size   = elem_size,
                                               .num_comp    = field->basis ? field->basis->num_comp : field->size,
                                               .block_size  = 1,
                                               .l_strides   = {.node = 1, .elem = elem_size},
                                               .is_rows     = true};
  return rstr;
}

static int CopyFields(const Problem *problem, const FieldList *given, CeedElemRestriction rows, int first_number,
                      FieldList *list) {
  CEED_CALL(CEED_NEW(problem->ceed, given->num_fields, &list->fields));
  for (int i = 0; i < given->num_fields; i++) {
    const Field *field = &given->fields[i];
    Field        copy  = {field->size, field->mode, field->rstr, field->basis, .vector = -1};

    if (field->mode != CEED_EVAL_WEIGHT) copy.vector = i;
    if (field->mode != CEED_EVAL_WEIGHT && !field->rstr) copy.rstr = DescribeRows(problem, field, &rows[i]);
    list->fields[list->num_fields++] = copy;
  }
  return FieldListAnalyse(problem->ceed, first_number, list);
}

// With a positive `dim` the problem is at points. Its Rows at points then have elements of no size, and a stride for
// them that varies.
static int Create(PartialPlan *partial, const Problem *shape, CeedInt dim, const Planner *const *planners) {
  const Ceed ceed    = shape->ceed;
  const int  num_in  = shape->in.num_fields;
  Problem   *problem = &partial->problem;

  // The count of elements is given at each run, so the plan is made for the largest.
  *problem     = (Problem){.ceed         = ceed,
                           .action       = ACTION_APPLY,
                           .qf           = shape->qf,
                           .context_size = shape->context_size,
                           .num_elem     = INT32_MAX,
                           .num_points   = shape->num_points,
                           .is_partial   = true};
  partial->key = PlanKeyOf(problem);
  CEED_CALL(CEED_NEW(ceed, num_in + shape->out.num_fields + 1, &partial->rows));
  if (dim)
    problem->points = DescribeRows(problem, &(Field){.size = dim}, partial->rows + num_in + shape->out.num_fields);
  CEED_CALL(CopyFields(problem, &shape->in, partial->rows, 0, &problem->in));
  CEED_CALL(CopyFields(problem, &shape->out, partial->rows + num_in, problem->in.num_evaluations, &problem->out));
  CEED_CALL(PlanCreate(problem, planners, &partial->plan, &partial->refusals));
  CEED_CALL(CEED_NEW(ceed, num_in, &partial->inputs));
  CEED_CALL(CEED_NEW(ceed, num_in + shape->out.num_fields, &partial->arrays));
  return CEED_NEW(ceed, shape->out.num_fields, &partial->outputs);
}

int PartialPlanCreate(PartialPlan *partial, const Problem *shape, const Planner *const *planners) {
  return Create(partial, shape, 0, planners);
}

static int CreateForField(PartialPlan *partial, Ceed ceed, Field field, CeedInt num_points, CeedInt dim,
                          CeedTransposeMode t_mode) {
  static const Planner *const planners[] = {&fused_transfer_planner, &fused_tensor_planner, &fused_kronecker_planner,
                                            &fused_dense_planner,    &fused_points_planner, NULL};
  static const Planner *const transfer[] = {&fused_transfer_planner, NULL};
  Field                       values     = {.size = field.size, .mode = CEED_EVAL_NONE};
  const bool                  is_forward = t_mode == CEED_NOTRANSPOSE;
  const Problem               shape      = {.ceed       = ceed,
                                            .num_points = num_points,
                                            .in         = {.fields = is_forward ? &field : &values, .num_fields = 1},
                                            .out        = {.fields = is_forward ? &values : &field, .num_fields = 1}};

  return Create(partial, &shape, dim, !field.basis && field.size > MAX_UNROLLED_COMPONENTS ? transfer : planners);
}

int PartialPlanCreateForField(PartialPlan *partial, Ceed ceed, Field field, CeedInt num_points,
                              CeedTransposeMode t_mode) {
  return CreateForField(partial, ceed, field, num_points, 0, t_mode);
}

int PartialPlanCreateAtPoints(PartialPlan *partial, Ceed ceed, Field field, CeedTransposeMode t_mode) {
  return CreateForField(partial, ceed, field, 0, field.basis->dim, t_mode);
}

// Kernels index by the element's own number, so the start of Rows is moved back to where element 0 would be.
static void PlaceRows(CeedElemRestriction rstr, Rows rows, const PartialOperands *operands) {
  if (!rstr->elem_size) rstr->l_strides.elem = operands->width;
  rstr->l_start        = rows.offset - operands->first_elem * rstr->l_strides.elem;
  rstr->l_strides.comp = rows.stride;
}

int PartialPlanRun(PartialPlan *partial, PartialOperands operands) {
  Problem  *problem = &partial->problem;
  const int num_in  = problem->in.num_fields;

  problem->first_elem = operands.first_elem;
  problem->num_elem   = operands.num_elem;
  for (int i = 0; i < num_in; i++) {
    PlaceRows(&partial->rows[i], operands.in[i], &operands);
    partial->inputs[i] = operands.in[i].data;
  }
  for (int i = 0; i < problem->out.num_fields; i++) {
    const bool overwrite = problem->out.fields[i].rstr->is_rows && !operands.add;

    PlaceRows(&partial->rows[num_in + i], operands.out[i], &operands);
    // A target of no length has nothing to zero beside the values that the run stores.
    partial->outputs[i] = (Target){(CeedScalar *)operands.out[i].data, 0, overwrite};
  }
  if (problem->points) PlaceRows(problem->points, operands.coordinates, &operands);
  return PlanRun(partial->plan, &(Operands){.inputs      = partial->inputs,
                                            .outputs     = partial->outputs,
                                            .coordinates = operands.coordinates.data,
                                            .context     = operands.context});
}

void PartialPlanClear(PartialPlan *partial) {
  PlanDestroy(partial->plan);
  TextFree(&partial->refusals);
  FieldListFree(&partial->problem.in);
  FieldListFree(&partial->problem.out);
  free(partial->rows);
  free(partial->inputs);
  free(partial->arrays);
  free(partial->outputs);
  *partial = (PartialPlan){0};
}

typedef struct {
  Attachment  attachment;
  int         count;
  PartialPlan plans[];
} KeptPlans;

static void DestroyKeptPlans(Attachment *attachment) {
  KeptPlans *kept = (KeptPlans *)attachment;

  for (int i = 0; i < kept->count; i++) PartialPlanClear(&kept->plans[i]);
  free(kept);
}

int PartialPlansOf(void *object, int count, PartialPlan **plans) {
  KeptPlans *kept = AttachmentFirst(object, DestroyKeptPlans);

  if (!kept) {
    CEED_CALL(AllocateZeroed(CeedOf(object), 1, sizeof *kept + count * sizeof *kept->plans, &kept));
    kept->count = count;
    AttachmentPublish(object, &kept->attachment, DestroyKeptPlans);
  }
  *plans = kept->plans;
  return CEED_ERROR_SUCCESS;
}
