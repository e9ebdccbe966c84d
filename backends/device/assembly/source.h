// The generator of a fused assembly kernel. It names the sizes, writes the probe of the QFunction, and orders the
// calls of a schedule in jit-source/pair-*.h.
#pragma once

#include "backends/device/assembly/schedule.h"
#include "backends/device/signature.h"
#include "backends/device/staged/pipeline.h"

// The kernel for one pair of groups.
typedef struct {
  PairSchedule schedule;
  Region       in_shapes, out_shapes;  // At points.
  Signature    signature;
  Kernel      *kernel;
  int          first_argument;  // The position of the three that change with the chunk: first, count and the workspace.
} PairKernel;

// What the kernels of one plan find in the workspace, or leave there.
typedef struct {
  Pipeline pipeline;
  Region  *inputs;  // For each field that IsStagedInput.
  Region   blocks;  // The E-vector of a diagonal or of point blocks, if CollectsInWorkspace.
} PairWorkspace;

// Kernels read data at the points themselves. Other passive inputs are evaluated for them beforehand.
static inline bool IsStagedInput(const Problem *problem, const Field *field) {
  return !problem->jacobian && !field->is_active && field->basis;
}

static inline bool CollectsInWorkspace(const Problem *problem) {
  return problem->action != ACTION_MATRIX && problem->ceed->resource->is_deterministic;
}

static inline Grid PairGrid(const Problem *problem, const PairKernel *pair, CeedSize num_elem) {
  const PairSchedule *schedule = &pair->schedule;

  return (Grid){ScheduleNumBlocks(problem, schedule, num_elem), schedule->num_threads, schedule->shared_bytes};
}

// Fills in the rest of `pair`, given its schedule and regions. If it cannot, it says why in `objection`.
int PairKernelBuild(const PairWorkspace *workspace, PairKernel *pair, Text *objection);
