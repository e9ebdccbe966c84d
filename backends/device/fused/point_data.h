// How a fused apply kernel reads the inputs that have no basis, each in its format. See jit-source/fused/point_data.h
// and packed_data.h.
#pragma once

#include "backends/device/fused/plan.h"

// What the fields with no basis take from memory, or put there, at each point; in scalars, of which a float is half.
double FusedStoredValues(const FusedPlan *plan);

// Whether any input is read from a packed form.
bool FusedReadsPacked(const FusedPlan *plan);

// Whether some elements read at each point what the others have as constants.
bool FusedHasExceptions(const FusedPlan *plan);

// The constants that an element has in all its packed inputs.
int FusedNumConstants(const FusedPlan *plan);

// These append their parts of the kernel, in the order in which it has them.
void EmitPackedData(const FusedPlan *plan, Text *source);
void EmitPointPrefetches(const FusedPlan *plan, Text *source);
void EmitConstantShares(const FusedPlan *plan, Text *source);
void EmitConstantReads(const FusedPlan *plan, Text *source);  // For `column`.
void EmitPointReads(const FusedPlan *plan, Text *source);     // For its point `k`, into `r_point_in`.
