// The generator of a fused assembly kernel. It names the sizes, writes the probe of the QFunction, and orders the
// calls of a config in jit-source/pair-*.h.
#pragma once

#include "backends/device/assembly/launch_config.h"
#include "backends/device/runtime/signature.h"
#include "backends/device/staged/pipeline.h"

// The kernel for one pair of groups.
typedef struct {
  AssemblyConfig config;
  Region         in_shapes, out_shapes;  // At points.
  Signature      signature;
  Kernel        *kernel;
  int first_argument;  // The position of the three that change with the chunk: first, count and the workspace.
} AssemblyPass;

// What the kernels of one plan find in the workspace, or leave there.
typedef struct {
  Pipeline pipeline;
  Region  *inputs;  // For each field that IsStagedInput.
  Region   blocks;  // The E-vector of a diagonal or of point blocks, if CollectsInWorkspace.
} AssemblyWorkspace;

// Kernels read data at the points themselves. Other passive inputs are evaluated for them beforehand.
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

// Fills in the rest of `pair`, given its config and regions. If it cannot, it says why in `objection`.
int AssemblyPassBuild(const AssemblyWorkspace *workspace, AssemblyPass *pass, Text *objection);
