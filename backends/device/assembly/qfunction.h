// Assembles the QFunction in one kernel: a thread reads a point's passive inputs once, and probes with each unit input.
#pragma once

#include "core/plan.h"

extern const Planner fused_qfunction_planner;
