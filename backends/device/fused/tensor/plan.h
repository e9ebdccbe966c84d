// The fused planner for tensor bases (jit-source/fused/tensor.h).
#pragma once

#include "core/plan.h"

extern const Planner fused_tensor_planner;
