// Compiles a fused kernel, again with more registers if it spills.
#pragma once

#include "backends/device/fused/source.h"

// Writes and compiles the kernel for the plan's launch configuration, and completes the plan. It may still decline.
int FusedCompile(FusedPlan *plan, const FusedShape *shape, Text *objection);
