// The generator of a fused assembly kernel. It names the sizes, writes the probe of the QFunction, and orders the calls
// to one of the methods in jit-source/assembly/.
#pragma once

#include "backends/device/assembly/launch_config.h"
#include "backends/device/runtime/signature.h"
#include "backends/device/staged/pipeline.h"

// The kernel for one input and one output group.
typedef struct {
  AssemblyConfig config;
  Region         in_shapes, out_shapes;  // The tabulated shape functions, for an operator at points.
  Signature      signature;
  Kernel        *kernel;
  int first_argument;  // The position of the arguments that change with the chunk: first, count and the workspace.
} AssemblyPass;

// What the kernels of one plan find in the workspace, or leave there.
typedef struct {
  Pipeline pipeline;
  Region  *inputs;  // For each field that IsStagedInput.
  Region   blocks;  // The E-vector of a diagonal or of point blocks, if CollectsInWorkspace.
} AssemblyWorkspace;

// Whether generic kernels evaluate this input beforehand. The assembly kernel itself reads only data with no basis.
static inline bool IsStagedInput(const Problem *problem, const Field *field) {
  return !problem->assembled_qf && !field->is_active && field->basis;
}

static inline bool CollectsInWorkspace(const Problem *problem) {
  return problem->action != ACTION_MATRIX && problem->ceed->resource->is_deterministic;
}

static inline Grid AssemblyGrid(const Problem *problem, const AssemblyPass *pass, CeedSize num_elem) {
  const AssemblyConfig *config = &pass->config;

  return (Grid){AssemblyNumBlocks(problem, config, num_elem), config->num_threads, config->shared_bytes};
}

// Builds the kernel of `pass`, whose configuration and regions are set, or says in `objection` why it cannot.
int AssemblyPassBuild(const AssemblyWorkspace *workspace, AssemblyPass *pass, Text *objection);
