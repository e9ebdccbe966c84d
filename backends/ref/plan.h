// The reference planner, which takes every problem and every action, one element at a time.
#pragma once

#include "core/plan.h"

extern const Planner ref_planner;
