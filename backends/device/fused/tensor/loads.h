// When a fused tensor kernel reads its point data, and what it prefetches.
#pragma once

#include "backends/device/fused/tensor/point_sizes.h"

// Completes a launch configuration whose block is chosen.
void ChooseLoads(FusedPlan *plan, const SharedLayout *layout, PointSizes sizes);

// What early reads add to the `num_registers` of a kernel with a thread for each point, unless that leaves too few
// blocks.
int EarlyRegisters(const FusedPlan *plan, const SharedLayout *layout, PointSizes sizes, int num_registers);
