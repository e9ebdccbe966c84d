// The passive inputs of a kernel that probes the QFunction. The kernel reads data with no basis itself. Other inputs
// are evaluated beforehand, a chunk of elements at a time, and wait in the workspace.
#pragma once

#include "backends/device/runtime/signature.h"
#include "backends/device/staged/pipeline.h"

typedef struct {
  Pipeline pipeline;
  Region  *regions;  // For each input field that waits in the workspace.
} PassiveInputs;

// Starts the pipeline and claims the inputs' regions. The caller may claim more, and then calls PipelineFinish.
int PassiveInputsStart(PassiveInputs *inputs, const Problem *problem);

// Enters a chunk, and evaluates its inputs.
int PassiveInputsEvaluate(const PassiveInputs *inputs, Chunk chunk, const Operands *operands);

// Accepts zeroed inputs.
void PassiveInputsClear(PassiveInputs *inputs);

// Declares `first`, `count`, `workspace`, `num_points` and the `stride` between the workspace's rows. Returns the
// position for BindChunk.
int DeclareChunk(const Problem *problem, Signature *signature, Text *body);

void BindChunk(const Problem *problem, Signature *signature, int position, Chunk chunk);

// Adds the parameter `<name><number>`, with the offset of a region in the workspace.
void DeclareRegion(const Pipeline *pipeline, Signature *signature, Region region, const char *name, int number);

// Declares the QFunction's arrays `r_in` and `r_out`, and reads the passive inputs at point `q` of the chunk's element
// `e_in_chunk`, which is the mesh's element `e`.
int EmitPassiveInputs(const PassiveInputs *inputs, Signature *signature, Text *body);
