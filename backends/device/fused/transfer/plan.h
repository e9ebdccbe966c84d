// The fused planner for a restriction alone (jit-source/fused/transfer.h).
#pragma once

#include "core/plan.h"

extern const Planner fused_transfer_planner;
