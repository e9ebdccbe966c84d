// The fused planner for bases of any kind, as dense matrices, and for operators with no basis
// (jit-source/fused/dense.h).
#pragma once

#include "core/plan.h"

extern const Planner fused_dense_planner;
