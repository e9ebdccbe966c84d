// The block size, register budget and shared-memory layout of a fused tensor kernel.
#pragma once

#include "backends/device/fused/tensor/shared_layout.h"

// Given the shape in `layout` (dim, Q and longest), completes the layout and sets the plan's launch configuration. It
// declines an element that does not fit in shared memory. Nothing depends on the mesh, so one kernel serves all.
void ChooseTensorConfig(FusedPlan *plan, SharedLayout *layout, Text *objection);

// Whether an output has atomicAdds that can be sorted, and that are so much of the traffic that it pays.
bool WantsSortedScatter(const FusedPlan *plan, const SharedLayout *layout, const Evaluation *eval);
