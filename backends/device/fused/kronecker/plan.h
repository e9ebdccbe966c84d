// The fused planner for operators that have a dense basis and gain from sum factorisation, because that basis has
// Kronecker factors or because another is a tensor basis (jit-source/fused/kronecker.h).
#pragma once

#include "core/plan.h"

extern const Planner fused_kronecker_planner;
