// The planner that runs any assembly, as separate kernels over chunks of elements. The QFunction's derivative is found
// for one input component at a time, so that scratch memory does not grow with the square of the number of components.
#pragma once

#include "core/plan.h"

extern const Planner staged_assembly_planner;
