// The middle of a fused apply kernel, in which each thread takes columns of points through the QFunction.
#pragma once

#include "backends/device/fused/plan.h"

// Appends the loop over the batch's columns.
void EmitColumns(const FusedPlan *plan, Text *source);
