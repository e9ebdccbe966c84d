// The generator of a fused assembly kernel. It names the sizes, writes the probe of the QFunction, and orders the calls
// to one of the methods in jit-source/assembly/.
#pragma once

#include "backends/device/assembly/inputs.h"
#include "backends/device/assembly/launch_config.h"

// The kernel for one input and one output group.
typedef struct {
  AssemblyConfig config;
  Region         in_shapes, out_shapes;  // The tabulated shape functions, for an operator at points.
  Signature      signature;
  Kernel        *kernel;
  int            chunk_position;  // For BindChunk.
} AssemblyPass;

// What the kernels of one plan find in the workspace, or leave there.
typedef struct {
  PassiveInputs inputs;
  Region        blocks;         // The E-vector of a diagonal or of point blocks, if CollectsInWorkspace.
  void         *element_order;  // On the device; NULL if the elements are taken as they come.
} AssemblyWorkspace;

static inline bool CollectsInWorkspace(const Problem *problem) {
  return problem->action != ACTION_MATRIX && problem->ceed->resource->is_deterministic;
}

static inline Grid AssemblyGrid(const Problem *problem, const AssemblyPass *pass, CeedSize num_elem) {
  const AssemblyConfig *config = &pass->config;

  return (Grid){AssemblyNumBlocks(problem, config, num_elem), config->num_threads, config->shared_bytes};
}

// Builds the kernel of `pass`, whose configuration and regions are set, or says in `objection` why it cannot.
int AssemblyPassBuild(const AssemblyWorkspace *workspace, AssemblyPass *pass, Text *objection);
