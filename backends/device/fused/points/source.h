// The generator of the fused kernel at points. The arithmetic is in jit-source/fused/points.h.
#pragma once

#include "backends/device/fused/points/layout.h"
#include "backends/device/fused/source.h"

// The part of a plan at points that shapes its kernel.
typedef struct {
  FusedPlan    fused;
  PointsLayout layout;
} PointsKernelPlan;

// Whether an output stores its nodes, so that the later pieces of a split element leave theirs as carries.
static inline bool HasCarries(const FusedPlan *plan, int output) {
  return output < plan->out->num_with_basis && plan->outputs[output].method != OUTPUT_ATOMIC;
}

// The shape of a PointsKernelPlan's kernel.
extern const FusedShape points_shape;
