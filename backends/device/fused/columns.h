// The middle of a fused apply kernel, in which each thread takes columns of points through the QFunction.
#pragma once

#include "backends/device/fused/plan.h"

// Appends the loads of point data, if the configuration has them ahead of the contractions.
void EmitEarlyReads(const FusedPlan *plan, Text *source);

// Appends the loop over the batch's columns.
void EmitColumns(const FusedPlan *plan, Text *source);
