// What rules out every fused kernel, for applies and for assembly alike.
#pragma once

#include "core/plan.h"

// Appends an objection if the problem's resource or QFunction allows no fused kernel.
int CheckFusable(const Problem *problem, Text *objection);
