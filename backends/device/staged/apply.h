// The planner that runs any apply, as separate restriction, basis and QFunction kernels over chunks of elements.
#pragma once

#include "core/plan.h"

extern const Planner staged_planner;
