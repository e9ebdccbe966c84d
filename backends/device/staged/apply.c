#include "backends/device/staged/apply.h"

#include "backends/device/staged/pipeline.h"
#include "backends/device/staged/qfunction.h"

typedef struct {
  Plan           base;
  Pipeline       pipeline;
  QFunctionStage qfunction;
  Region         inputs, outputs;
} StagedPlan;

static int AddFields(Pipeline *pipeline, const FieldList *list, CeedTransposeMode t_mode, Region *region) {
  *region = PipelineClaim(pipeline, (CeedSize)list->size * pipeline->problem->num_points);
  for (int i = 0; i < list->num_fields; i++) CEED_CALL(PipelineAddField(pipeline, &list->fields[i], t_mode));
  return CEED_ERROR_SUCCESS;
}

static int Create(Plan *base, Text *objection) {
  StagedPlan    *plan     = (StagedPlan *)base;
  const Problem *problem  = base->problem;
  Pipeline      *pipeline = &plan->pipeline;

  CEED_CALL(QFunctionStageCreate(&plan->qfunction, problem->ceed, problem->qf, problem->context_size));
  base->is_slow           = true;
  base->runs_host_context = QFunctionStageIsOnHost(&plan->qfunction);
  base->overwrites        = problem->is_partial;  // Its outputs are then Rows, which child plans can overwrite.
  CEED_CALL(PipelineStart(pipeline, problem));
  CEED_CALL(AddFields(pipeline, &problem->in, CEED_NOTRANSPOSE, &plan->inputs));
  CEED_CALL(AddFields(pipeline, &problem->out, CEED_TRANSPOSE, &plan->outputs));
  CEED_CALL(PipelineFinish(pipeline, QFunctionStageMultiple(&plan->qfunction)));
  return QFunctionStageReserve(&plan->qfunction, pipeline->chunk_size * problem->num_points);
}

static int Run(Plan *base, const Operands *operands) {
  StagedPlan      *plan     = (StagedPlan *)base;
  const Pipeline  *pipeline = &plan->pipeline;
  const FieldList *in = &base->problem->in, *out = &base->problem->out;

  FOR_EACH_CHUNK(chunk, pipeline) {
    const Rows inputs  = PipelinePoints(pipeline, plan->inputs, chunk);
    const Rows outputs = PipelinePoints(pipeline, plan->outputs, chunk);

    CEED_CALL(PipelineEnter(pipeline, chunk, operands));
    for (const Field *field = in->fields; field < in->fields + in->num_fields; field++) {
      CEED_CALL(PipelineRead(pipeline, chunk, field, operands, RowsFrom(inputs, field->first)));
    }
    CEED_CALL(QFunctionStageRun(&plan->qfunction, operands->context, inputs, outputs));
    for (const Field *field = out->fields; field < out->fields + out->num_fields; field++) {
      CEED_CALL(PipelineWrite(pipeline, chunk, field, operands, RowsFrom(outputs, field->first)));
    }
  }
  return CEED_ERROR_SUCCESS;
}

static void Describe(const Plan *base, Text *description) {
  const StagedPlan *plan = (const StagedPlan *)base;

  PipelineDescribe(&plan->pipeline, description);
  QFunctionStageDescribe(&plan->qfunction, description);
}

static void Clear(Plan *base) {
  StagedPlan *plan = (StagedPlan *)base;

  PipelineClear(&plan->pipeline);
  QFunctionStageClear(&plan->qfunction);
}

const Planner staged_planner = {"staged", sizeof(StagedPlan), Create, Run, Describe, Clear};
