#include "backends/device/staged/pipeline.h"

#include <stdlib.h>

#include "backends/device/fused/points/plan.h"
#include "backends/device/generic/vector.h"

static int NumFields(const Problem *problem) { return problem->in.num_fields + problem->out.num_fields; }

static PartialPlan *ChildOf(const Pipeline *pipeline, const Field *field, CeedTransposeMode t_mode) {
  const Problem *problem = pipeline->problem;

  return pipeline->children + (t_mode == CEED_TRANSPOSE ? problem->in.num_fields + (field - problem->out.fields)
                                                        : field - problem->in.fields);
}

int PipelineStart(Pipeline *pipeline, const Problem *problem) {
  *pipeline = (Pipeline){.problem = problem};
  CEED_CALL(CEED_NEW(problem->ceed, NumFields(problem), &pipeline->children));
  if (!problem->points) return CEED_ERROR_SUCCESS;
  pipeline->coordinates = PipelineClaim(pipeline, (CeedSize)problem->points->num_comp * problem->num_points);
  return RestrictionPrepare(problem->ceed, problem->points, CEED_NOTRANSPOSE);
}

static int PrepareGenericKernels(Pipeline *pipeline, const Field *field, CeedTransposeMode t_mode) {
  const Problem  *problem = pipeline->problem;
  const CeedBasis basis   = field->basis;

  if (!field->rstr) return GenericBuild(problem->ceed, GENERIC_VECTOR);
  // Outputs in Rows are stored, so they need no order of sums.
  CEED_CALL(RestrictionPrepare(problem->ceed, field->rstr, field->rstr->is_rows ? CEED_NOTRANSPOSE : t_mode));
  if (!basis) return CEED_ERROR_SUCCESS;
  const CeedSize scratch = BasisScratchLength(basis, problem->points ? problem->num_points : -1);

  pipeline->nodes_length   = SizeMax(pipeline->nodes_length, (CeedSize)basis->num_comp * basis->num_nodes);
  pipeline->scratch_length = SizeMax(pipeline->scratch_length, scratch);
  return BasisPrepare(problem->ceed, basis);
}

int PipelineAddField(Pipeline *pipeline, const Field *field, CeedTransposeMode t_mode) {
  const Problem *problem = pipeline->problem;
  PartialPlan   *child   = ChildOf(pipeline, field, t_mode);

  if (!problem->points) CEED_CALL(PartialPlanCreateForField(child, problem->ceed, *field, problem->num_points, t_mode));
  else if (field->basis && field->rstr) CEED_CALL(PartialPlanCreateAtPoints(child, problem->ceed, *field, t_mode));
  return child->plan ? CEED_ERROR_SUCCESS : PrepareGenericKernels(pipeline, field, t_mode);
}

Region PipelineClaim(Pipeline *pipeline, CeedSize elem_length) {
  const Region region = pipeline->elem_length;

  pipeline->elem_length += SizeMin(elem_length, PTRDIFF_MAX - region);
  return region;
}

// Inputs are evaluated at all places of a row, so that the QFunction sees only real data.
static int SetChildCounts(const Pipeline *pipeline) {
  const Problem *problem = pipeline->problem;

  for (int i = 0; i < NumFields(problem); i++) {
    PointCounts counts = {problem->num_elem, .period = (CeedInt)SizeMin(pipeline->chunk_size, problem->num_elem)};

    if (i < problem->in.num_fields) counts.count = problem->num_points;
    else counts.offsets = RestrictionOffsets(problem->points);
    if (pipeline->children[i].plan) CEED_CALL(FusedPointsSetCounts(pipeline->children[i].plan, counts));
  }
  return CEED_ERROR_SUCCESS;
}

int PipelineFinish(Pipeline *pipeline, CeedSize multiple) {
  pipeline->nodes    = PipelineClaim(pipeline, pipeline->nodes_length);
  pipeline->scratch  = PipelineClaim(pipeline, pipeline->scratch_length);
  pipeline->multiple = multiple;
  // A plan that needs no workspace takes all elements at once.
  pipeline->chunk_size = pipeline->elem_length ? ChunkSize(pipeline->problem->ceed, pipeline->problem->num_elem,
                                                           pipeline->elem_length, multiple)
                                               : RoundUp(pipeline->problem->num_elem, multiple);
  if (pipeline->problem->points) CEED_CALL(SetChildCounts(pipeline));
  return WorkspaceReserve(pipeline->problem->ceed, SizeProduct(pipeline->chunk_size, pipeline->elem_length));
}

Chunk PipelineChunkAt(const Pipeline *pipeline, CeedSize first) {
  const CeedSize count = SizeMin(pipeline->chunk_size, pipeline->problem->num_elem - first);

  return (Chunk){(CeedInt)first, (CeedInt)count, RoundUp(count, pipeline->multiple)};
}

Rows PipelineRows(const Pipeline *pipeline, Region region, Chunk chunk, CeedSize width) {
  return (Rows){Workspace(pipeline->problem->ceed), region * pipeline->chunk_size, chunk.num_padded * width};
}

Rows PipelinePoints(const Pipeline *pipeline, Region region, Chunk chunk) {
  return PipelineRows(pipeline, region, chunk, pipeline->problem->num_points);
}

static int GatherAll(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, const CeedScalar *u, Rows v) {
  return RestrictionGather(ceed, rstr, chunk, (ComponentRange){0, rstr->num_comp}, u, v);
}

int PipelineEnter(const Pipeline *pipeline, Chunk chunk, const Operands *operands) {
  const CeedElemRestriction points = pipeline->problem->points;

  if (!points) return CEED_ERROR_SUCCESS;
  return GatherAll(pipeline->problem->ceed, points, chunk, operands->coordinates,
                   PipelinePoints(pipeline, pipeline->coordinates, chunk));
}

// The stage for all elements of a chunk, padding included. The stage points to `at`, which is filled in too.
static BasisStage StageOf(const Pipeline *pipeline, Chunk chunk, CeedBasis basis, CeedEvalMode mode, Rows points,
                          PointSet *at) {
  const Problem *problem = pipeline->problem;

  if (problem->points) {
    *at = (PointSet){problem->num_points, PipelinePoints(pipeline, pipeline->coordinates, chunk),
                     problem->points->arrays->offsets.sides[CEED_MEM_DEVICE].data, chunk.first};
  }
  return (BasisStage){.ceed     = problem->ceed,
                      .basis    = basis,
                      .mode     = mode,
                      .num_elem = chunk.num_padded,
                      .at       = problem->points ? at : NULL,
                      .nodes    = PipelineRows(pipeline, pipeline->nodes, chunk, basis->num_nodes),
                      .points   = points,
                      .scratch  = pipeline->scratch * pipeline->chunk_size};
}

static PartialOperands OperandsOf(const Pipeline *pipeline, Chunk chunk, const Rows *in, const Rows *out) {
  return (PartialOperands){chunk.first,
                           chunk.count,
                           in,
                           out,
                           .width       = pipeline->problem->num_points,
                           .coordinates = PipelinePoints(pipeline, pipeline->coordinates, chunk)};
}

// The padding repeats the chunk's last element, so that the QFunction sees only real data.
static int ReadByChild(const Pipeline *pipeline, PartialPlan *child, Chunk chunk, const CeedScalar *u, Rows rows) {
  const Rows      in       = {.data = u};
  PartialOperands operands = OperandsOf(pipeline, chunk, &in, &rows);
  const CeedSize  width    = operands.width;

  CEED_CALL(PartialPlanRun(child, operands));
  operands.first_elem += chunk.count - 1;
  operands.num_elem = 1;
  operands.coordinates.offset += (chunk.count - 1) * width;
  for (CeedSize e = chunk.count; e < chunk.num_padded; e++) {
    const Rows padding = {rows.data, rows.offset + e * width, rows.stride};

    operands.out = &padding;
    CEED_CALL(PartialPlanRun(child, operands));
  }
  return CEED_ERROR_SUCCESS;
}

int PipelineRead(const Pipeline *pipeline, Chunk chunk, const Field *field, const Operands *operands, Rows rows) {
  const Ceed        ceed  = pipeline->problem->ceed;
  const CeedScalar *u     = field->rstr ? operands->inputs[field->vector] : NULL;
  PartialPlan      *child = ChildOf(pipeline, field, CEED_NOTRANSPOSE);
  PointSet          at;

  if (child->plan) return ReadByChild(pipeline, child, chunk, u, rows);
  if (!field->rstr) return FillRows(ceed, 1, 1, rows);  // Weights at points are 1, and others have a child plan.
  if (!field->basis) return GatherAll(ceed, field->rstr, chunk, u, rows);
  const BasisStage stage = StageOf(pipeline, chunk, field->basis, field->mode, rows, &at);

  CEED_CALL(GatherAll(ceed, field->rstr, chunk, u, stage.nodes));
  return BasisForward(&stage);
}

int PipelineWrite(const Pipeline *pipeline, Chunk chunk, const Field *field, const Operands *operands, Rows rows) {
  const Ceed    ceed   = pipeline->problem->ceed;
  const Target *target = &operands->outputs[field->vector];
  PartialPlan  *child  = ChildOf(pipeline, field, CEED_TRANSPOSE);
  PointSet      at;

  if (child->plan) {
    const Rows      out            = {.data = target->data};
    PartialOperands child_operands = OperandsOf(pipeline, chunk, &rows, &out);

    child_operands.add = !target->overwrite;
    return PartialPlanRun(child, child_operands);
  }
  if (field->basis) {
    BasisStage stage = StageOf(pipeline, chunk, field->basis, field->mode, rows, &at);

    stage.num_elem = chunk.count;
    CEED_CALL(BasisTranspose(&stage, false));
    rows = stage.nodes;
  }
  if (field->rstr->is_rows) {
    return RestrictionStore(ceed, field->rstr, chunk, (ComponentRange){0, field->rstr->num_comp}, rows, target->data);
  }
  return RestrictionScatter(ceed, field->rstr, chunk, SCATTER_TRANSPOSE, rows, target->data);
}

int PipelineTabulate(const Pipeline *pipeline, Chunk chunk, CeedBasis basis, Region region) {
  PointSet   at;
  Rows       shapes;
  BasisStage stage = StageOf(pipeline, chunk, basis, CEED_EVAL_INTERP, (Rows){0}, &at);

  stage.scratch = region * pipeline->chunk_size;
  return BasisTabulate(&stage, &shapes);
}

void PipelineDescribe(const Pipeline *pipeline, Text *description) {
  Emit(description, "Chunks: %td of up to %td elements, in %td bytes of the shared workspace",
       DivideUp(pipeline->problem->num_elem, pipeline->chunk_size), pipeline->chunk_size,
       pipeline->chunk_size * pipeline->elem_length * (CeedSize)sizeof(CeedScalar));
  for (int i = 0, num_in = pipeline->problem->in.num_fields; i < NumFields(pipeline->problem); i++) {
    const Plan *child = pipeline->children[i].plan;

    if (child)
      Emit(description, "%s %d: %s", i < num_in ? "Input" : "Output", i < num_in ? i : i - num_in,
           child->planner->name);
  }
}

void PipelineClear(Pipeline *pipeline) {
  for (int i = 0; pipeline->children && i < NumFields(pipeline->problem); i++) PartialPlanClear(&pipeline->children[i]);
  free(pipeline->children);
}
