// Measured plans, on request. The first run times schedules of a fused planner on the run's own inputs, and the kernel
// cache keeps the winner for later processes.
#pragma once

#include "core/plan.h"

extern const Planner measured_planner;
