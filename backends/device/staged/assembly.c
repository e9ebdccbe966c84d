#include "backends/device/staged/assembly.h"

#include <stdlib.h>

#include "backends/device/generic/vector.h"
#include "backends/device/staged/entries.h"
#include "backends/device/staged/qfunction.h"

// The list's first active field from `field` on, or NULL.
static const Field *NextActive(const FieldList *list, const Field *field) {
  while (field < list->fields + list->num_fields && !field->is_active) field++;
  return field < list->fields + list->num_fields ? field : NULL;
}

#define FOR_EACH_ACTIVE(field, list) \
  for (const Field *(field) = NextActive(&(list), (list).fields); (field); (field) = NextActive(&(list), (field) + 1))

typedef struct {
  Region shapes, blocks;
} GroupRegions;

typedef struct {
  Plan           base;
  Pipeline       pipeline;
  bool           probes;  // The plan runs the QFunction, and does not read an assembled one.
  QFunctionStage qfunction;
  Region         inputs, responses, in_shapes;
  GroupRegions  *out_groups;
} AssemblyPlan;

static bool CollectsBlocks(const Problem *problem) {
  return problem->action == ACTION_DIAGONAL || problem->action == ACTION_POINT_BLOCK;
}

static bool Tabulates(const Problem *problem, const Field *field) {
  return problem->points && field->basis && problem->action != ACTION_QFUNCTION;
}

static CeedSize ShapesLength(const Problem *problem, const Field *field) {
  return Tabulates(problem, field) ? BasisScratchLength(field->basis, problem->num_points) : 0;
}

static int PrepareActiveField(const Problem *problem, const Field *field, CeedTransposeMode t_mode) {
  if (problem->action == ACTION_QFUNCTION) return CEED_ERROR_SUCCESS;
  CEED_CALL(GenericBuild(problem->ceed, GENERIC_ASSEMBLY));
  CEED_CALL(RestrictionPrepare(problem->ceed, field->rstr, t_mode));
  return field->basis ? BasisPrepare(problem->ceed, field->basis) : CEED_ERROR_SUCCESS;
}

static int AddInputs(AssemblyPlan *plan) {
  const Problem *problem        = plan->base.problem;
  CeedSize       max_directions = 0, shapes_length = 0;

  for (const Field *field = problem->in.fields; field < problem->in.fields + problem->in.num_fields; field++) {
    if (field->is_active) {
      max_directions = SizeMax(max_directions, FieldNumDirections(field));
      shapes_length  = SizeMax(shapes_length, ShapesLength(problem, field));
      CEED_CALL(PrepareActiveField(problem, field, CEED_NOTRANSPOSE));
    } else if (plan->probes) {
      CEED_CALL(PipelineAddField(&plan->pipeline, field, CEED_NOTRANSPOSE));
    }
  }
  plan->inputs    = PipelineClaim(&plan->pipeline, plan->probes ? (CeedSize)problem->in.size * problem->num_points : 0);
  plan->responses = PipelineClaim(&plan->pipeline, max_directions * problem->out.size * problem->num_points);
  plan->in_shapes = PipelineClaim(&plan->pipeline, shapes_length);
  return CEED_ERROR_SUCCESS;
}

static int AddOutputs(AssemblyPlan *plan) {
  const Problem *problem = plan->base.problem;

  CEED_CALL(CEED_NEW(problem->ceed, problem->out.num_groups, &plan->out_groups));
  for (int group = 0; group < problem->out.num_groups; group++) {
    const Field   *field    = problem->out.groups[group].first_field;
    const CeedSize num_rows = CollectsBlocks(problem) ? NumBlockRows(problem, field) : 0;

    CEED_CALL(PrepareActiveField(problem, field, num_rows ? CEED_TRANSPOSE : CEED_NOTRANSPOSE));
    plan->out_groups[group].shapes = PipelineClaim(&plan->pipeline, ShapesLength(problem, field));
    plan->out_groups[group].blocks = PipelineClaim(&plan->pipeline, num_rows * RestrictionWidth(field->rstr));
  }
  return CEED_ERROR_SUCCESS;
}

static int Create(Plan *base, Text *objection) {
  AssemblyPlan  *plan    = (AssemblyPlan *)base;
  const Problem *problem = base->problem;

  base->is_slow = true;
  plan->probes  = !ReadsAssembledQFunction(problem);
  if (plan->probes) {
    CEED_CALL(QFunctionStageCreate(&plan->qfunction, problem->ceed, problem->qf, problem->context_size));
    base->runs_host_context = QFunctionStageIsOnHost(&plan->qfunction);
  }
  if (problem->assembled_qf) CEED_CALL(RestrictionPrepare(problem->ceed, problem->assembled_qf, CEED_NOTRANSPOSE));
  CEED_CALL(GenericBuild(problem->ceed, GENERIC_VECTOR));
  CEED_CALL(PipelineStart(&plan->pipeline, problem));
  CEED_CALL(AddInputs(plan));
  CEED_CALL(AddOutputs(plan));
  CEED_CALL(PipelineFinish(&plan->pipeline, plan->probes ? QFunctionStageMultiple(&plan->qfunction) : 1));
  if (!plan->probes) return CEED_ERROR_SUCCESS;
  return QFunctionStageReserve(&plan->qfunction, plan->pipeline.chunk_size * problem->num_points);
}

// Evaluates the passive inputs, and zeroes the active ones.
static int ReadInputs(const AssemblyPlan *plan, Chunk chunk, const Operands *operands) {
  const FieldList *in = &plan->base.problem->in;

  for (const Field *field = in->fields; field < in->fields + in->num_fields; field++) {
    const Rows rows = RowsFrom(PipelinePoints(&plan->pipeline, plan->inputs, chunk), field->first);

    CEED_CALL(field->is_active ? FillRows(plan->base.problem->ceed, field->size, 0, rows)
                               : PipelineRead(&plan->pipeline, chunk, field, operands, rows));
  }
  return CEED_ERROR_SUCCESS;
}

// Finds the outputs when entry `entry` of the active field `in` is 1, and stores them if the QFunction is being
// assembled.
static int Respond(AssemblyPlan *plan, Chunk chunk, const Field *in, CeedInt entry, const Operands *operands,
                   Rows response) {
  const Problem *problem = plan->base.problem;
  const Rows inputs = PipelinePoints(&plan->pipeline, plan->inputs, chunk), unit = RowsFrom(inputs, in->first + entry);

  if (plan->probes) {
    CEED_CALL(FillRows(problem->ceed, 1, 1, unit));
    CEED_CALL(QFunctionStageRun(&plan->qfunction, operands->context, inputs, response));
    CEED_CALL(FillRows(problem->ceed, 1, 0, unit));
  }
  if (!problem->assembled_qf) return CEED_ERROR_SUCCESS;
  FOR_EACH_ACTIVE(out, problem->out) {
    const ComponentRange comps = {(in->first_active + entry) * problem->out.active_size + out->first_active, out->size};
    const Rows           rows  = RowsFrom(response, out->first);

    CEED_CALL(
        plan->probes
            ? RestrictionStore(problem->ceed, problem->assembled_qf, chunk, comps, rows, operands->result.data)
            : RestrictionGather(problem->ceed, problem->assembled_qf, chunk, comps, operands->assembled_qf, rows));
  }
  return CEED_ERROR_SUCCESS;
}

static Rows BlockRows(const AssemblyPlan *plan, Chunk chunk, const Field *out) {
  return PipelineRows(&plan->pipeline, plan->out_groups[out->group].blocks, chunk, RestrictionWidth(out->rstr));
}

static int AssembleInput(AssemblyPlan *plan, Chunk chunk, const Field *in, const Operands *operands) {
  const Problem  *problem  = plan->base.problem;
  const Pipeline *pipeline = &plan->pipeline;
  Form            form     = {problem, chunk, .in = in, .in_shapes = PipelinePoints(pipeline, plan->in_shapes, chunk),
                              .responses = PipelinePoints(pipeline, plan->responses, chunk)};

  if (Tabulates(problem, in)) CEED_CALL(PipelineTabulate(pipeline, chunk, in->basis, plan->in_shapes));
  for (form.in_comp = 0; form.in_comp < FieldNumComponents(in); form.in_comp++) {
    for (CeedInt d = 0; d < FieldNumDirections(in); d++) {
      CEED_CALL(Respond(plan, chunk, in, d * FieldNumComponents(in) + form.in_comp, operands,
                        RowsFrom(form.responses, (CeedSize)d * problem->out.size)));
    }
    if (problem->action == ACTION_QFUNCTION) continue;
    FOR_EACH_ACTIVE(out, problem->out) {
      form.out        = out;
      form.out_shapes = PipelinePoints(pipeline, plan->out_groups[out->group].shapes, chunk);
      CEED_CALL(CollectsBlocks(problem) ? FormAddBlocks(&form, BlockRows(plan, chunk, out))
                                        : FormWriteMatrices(&form, operands));
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int AssembleChunk(AssemblyPlan *plan, Chunk chunk, const Operands *operands) {
  const Problem *problem = plan->base.problem;

  CEED_CALL(PipelineEnter(&plan->pipeline, chunk, operands));
  if (plan->probes) CEED_CALL(ReadInputs(plan, chunk, operands));
  for (int group = 0; group < problem->out.num_groups; group++) {
    const Field *out = problem->out.groups[group].first_field;

    if (Tabulates(problem, out))
      CEED_CALL(PipelineTabulate(&plan->pipeline, chunk, out->basis, plan->out_groups[group].shapes));
    if (CollectsBlocks(problem))
      CEED_CALL(FillRows(problem->ceed, NumBlockRows(problem, out), 0, BlockRows(plan, chunk, out)));
  }
  FOR_EACH_ACTIVE(in, problem->in) CEED_CALL(AssembleInput(plan, chunk, in, operands));
  for (int group = 0; CollectsBlocks(problem) && group < problem->out.num_groups; group++) {
    const Field *out = problem->out.groups[group].first_field;

    CEED_CALL(ScatterBlocks(problem, chunk, out, BlockRows(plan, chunk, out), operands));
  }
  return CEED_ERROR_SUCCESS;
}

static int Run(Plan *base, const Operands *operands) {
  AssemblyPlan *plan = (AssemblyPlan *)base;

  FOR_EACH_CHUNK(chunk, &plan->pipeline) CEED_CALL(AssembleChunk(plan, chunk, operands));
  return CEED_ERROR_SUCCESS;
}

static void Describe(const Plan *base, Text *description) {
  const AssemblyPlan *plan = (const AssemblyPlan *)base;

  PipelineDescribe(&plan->pipeline, description);
  if (plan->probes) QFunctionStageDescribe(&plan->qfunction, description);
}

static void Clear(Plan *base) {
  AssemblyPlan *plan = (AssemblyPlan *)base;

  PipelineClear(&plan->pipeline);
  QFunctionStageClear(&plan->qfunction);
  free(plan->out_groups);
}

const Planner staged_assembly_planner = {"staged assembly", sizeof(AssemblyPlan), Create, Run, Describe, Clear};
