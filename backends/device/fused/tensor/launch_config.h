// The block size, register budget and shared-memory layout of a fused tensor kernel.
#pragma once

#include "backends/device/fused/tensor/shared_layout.h"

// Given the shape in `layout` (dim, Q and longest), completes it and sets the plan's config. It declines an element
// that does not fit in shared memory. Nothing depends on the mesh, so one kernel serves all.
void ChooseTensorConfig(FusedPlan *plan, SharedLayout *layout, Text *objection);

// Whether the atomic sums of an output are so much of the traffic that a sorted (jit-source/fused/sorted_scatter.h)
// pays.
bool WantsSortedScatter(const FusedPlan *plan, const SharedLayout *layout, const Evaluation *eval);
