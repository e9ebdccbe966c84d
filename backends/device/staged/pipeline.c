#include "backends/device/staged/pipeline.h"

int PipelineStart(Pipeline *pipeline, const Problem *problem) {
  *pipeline = (Pipeline){.problem = problem};
  if (!problem->points) return CEED_ERROR_SUCCESS;
  pipeline->coordinates = PipelineClaim(pipeline, (CeedSize)problem->points->num_comp * problem->num_points);
  return RestrictionPrepare(problem->ceed, problem->points, CEED_NOTRANSPOSE);
}

int PipelineAddField(Pipeline *pipeline, const Field *field, CeedTransposeMode t_mode) {
  const Problem  *problem = pipeline->problem;
  const CeedBasis basis   = field->basis;

  if (field->rstr) CEED_CALL(RestrictionPrepare(problem->ceed, field->rstr, t_mode));
  if (basis && field->rstr) {
    const CeedSize scratch = BasisScratchLength(basis, problem->points ? problem->num_points : -1);

    pipeline->nodes_length   = SizeMax(pipeline->nodes_length, (CeedSize)basis->num_comp * basis->num_nodes);
    pipeline->scratch_length = SizeMax(pipeline->scratch_length, scratch);
  }
  return basis ? BasisPrepare(problem->ceed, basis) : CEED_ERROR_SUCCESS;
}

Region PipelineClaim(Pipeline *pipeline, CeedSize elem_length) {
  const Region region = pipeline->elem_length;

  pipeline->elem_length += SizeMin(elem_length, PTRDIFF_MAX - region);
  return region;
}

int PipelineFinish(Pipeline *pipeline, CeedSize multiple) {
  pipeline->nodes    = PipelineClaim(pipeline, pipeline->nodes_length);
  pipeline->scratch  = PipelineClaim(pipeline, pipeline->scratch_length);
  pipeline->multiple = multiple;
  // A plan that needs no workspace takes all elements at once.
  pipeline->chunk_size = pipeline->elem_length ? ChunkSize(pipeline->problem->ceed, pipeline->problem->num_elem,
                                                           pipeline->elem_length, multiple)
                                               : RoundUp(pipeline->problem->num_elem, multiple);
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

int PipelineRead(const Pipeline *pipeline, Chunk chunk, const Field *field, const Operands *operands, Rows rows) {
  PointSet at;

  if (!field->basis)
    return GatherAll(pipeline->problem->ceed, field->rstr, chunk, operands->inputs[field->vector], rows);
  const BasisStage stage = StageOf(pipeline, chunk, field->basis, field->mode, rows, &at);

  if (field->rstr)
    CEED_CALL(GatherAll(pipeline->problem->ceed, field->rstr, chunk, operands->inputs[field->vector], stage.nodes));
  return BasisForward(&stage);
}

int PipelineWrite(const Pipeline *pipeline, Chunk chunk, const Field *field, const Operands *operands, Rows rows) {
  PointSet at;

  if (field->basis) {
    BasisStage stage = StageOf(pipeline, chunk, field->basis, field->mode, rows, &at);

    stage.num_elem = chunk.count;
    CEED_CALL(BasisTranspose(&stage, false));
    rows = stage.nodes;
  }
  return RestrictionScatter(pipeline->problem->ceed, field->rstr, chunk, SCATTER_TRANSPOSE, rows,
                            operands->outputs[field->vector].data);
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
}
