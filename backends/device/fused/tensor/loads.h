// When a fused tensor kernel reads its point data, and what it prefetches.
#pragma once

#include "backends/device/fused/tensor/point_sizes.h"

// Completes a launch configuration whose block is chosen.
void ChooseLoads(FusedPlan *plan, const SharedLayout *layout, PointSizes sizes);

// What the early reads of a thread's later rounds add to its `num_registers`, unless that leaves too few blocks.
int EarlyRegisters(const FusedPlan *plan, int num_registers);
