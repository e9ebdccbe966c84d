// The planner that assembles diagonals, point blocks and element matrices with one kernel for each input and output
// group. The kernel probes the QFunction and contracts its derivative at once, so that the derivative never reaches
// global memory.
#pragma once

#include "core/plan.h"

extern const Planner fused_assembly_planner;
