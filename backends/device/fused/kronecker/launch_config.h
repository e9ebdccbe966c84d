// The launch configuration of a fused Kronecker kernel.
#pragma once

#include "backends/device/fused/kronecker/layout.h"

// Sets the plan's configuration, and completes a layout that has its axes, points and extents. It may decline.
void ChooseKroneckerConfig(FusedPlan *plan, BlockLayout *layout, Text *objection);
