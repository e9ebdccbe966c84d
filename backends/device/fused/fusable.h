// What rules out every fused kernel, for applies and for assembly alike.
#pragma once

#include "core/plan.h"

// Declines what no fused kernel can do.
int CheckFusable(const Problem *problem, Text *objection);
