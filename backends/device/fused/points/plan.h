// The fused planner for operators at points, with tensor bases of one to three dimensions. It takes applies, diagonals
// and point blocks.
#pragma once

#include "backends/device/fused/points/batches.h"
#include "core/plan.h"

extern const Planner fused_points_planner;

// Gives a partial problem's plan the points for its next runs. It does nothing if the counts have not changed.
int FusedPointsSetCounts(Plan *plan, PointCounts counts);
