// Diagonals, point blocks and element matrices with one kernel for each pair of groups. The kernel probes the
// QFunction and contracts its derivative at once, so that the derivative never reaches main memory.
#pragma once

#include "core/plan.h"

extern const Planner fused_assembly_planner;
