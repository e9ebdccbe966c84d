// What plans that work in chunks share: their layout of the workspace, and the stages between the operands and the
// QFunction's arrays.
#pragma once

#include "backends/device/generic/basis.h"
#include "backends/device/generic/restriction.h"
#include "backends/device/partial/plan.h"

// A part of the workspace, known by the scalars for each element that lie before it.
typedef CeedSize Region;

typedef struct {
  const Problem *problem;
  CeedSize       elem_length;  // The scalars for each element, in all regions.
  CeedSize       chunk_size, multiple;
  Region         coordinates;
  Region         nodes, scratch;  // For one field at a time.
  CeedSize       nodes_length, scratch_length;
  // A child plan for each input and then each output. Where there is none, generic kernels serve.
  PartialPlan *children;
} Pipeline;

// Setting up takes three steps: PipelineStart; any number of the next two; PipelineFinish.
int PipelineStart(Pipeline *pipeline, const Problem *problem);

// Readies the field for PipelineRead or, with CEED_TRANSPOSE, for PipelineWrite.
int PipelineAddField(Pipeline *pipeline, const Field *field, CeedTransposeMode t_mode);

Region PipelineClaim(Pipeline *pipeline, CeedSize elem_length);

// Chooses the size of a chunk, which is padded to a multiple of `multiple`, and reserves the workspace.
int PipelineFinish(Pipeline *pipeline, CeedSize multiple);

// For loops over chunks. A chunk past the last has no elements.
Chunk PipelineChunkAt(const Pipeline *pipeline, CeedSize first);
#define FOR_EACH_CHUNK(chunk, pipeline)                           \
  for (Chunk chunk = PipelineChunkAt(pipeline, 0); (chunk).count; \
       (chunk)     = PipelineChunkAt(pipeline, (chunk).first + (chunk).count))

// A region as rows with `width` places for each element; or with a place for each point.
Rows PipelineRows(const Pipeline *pipeline, Region region, Chunk chunk, CeedSize width);
Rows PipelinePoints(const Pipeline *pipeline, Region region, Chunk chunk);

// Gathers the chunk's coordinates, if the operator is at points. This call comes before any other work on the chunk.
int PipelineEnter(const Pipeline *pipeline, Chunk chunk, const Operands *operands);

// Evaluates an input field at the points, into `rows`.
int PipelineRead(const Pipeline *pipeline, Chunk chunk, const Field *field, const Operands *operands, Rows rows);

// Adds an output field, which is in `rows`, to its vector. A partial problem's output is overwritten.
int PipelineWrite(const Pipeline *pipeline, Chunk chunk, const Field *field, const Operands *operands, Rows rows);

// Evaluates the 1D shape functions of `basis` at the chunk's points, into a region of BasisScratchLength.
// PipelinePoints gives their rows.
int PipelineTabulate(const Pipeline *pipeline, Chunk chunk, CeedBasis basis, Region region);

void PipelineDescribe(const Pipeline *pipeline, Text *description);

// Accepts a zeroed pipeline.
void PipelineClear(Pipeline *pipeline);
