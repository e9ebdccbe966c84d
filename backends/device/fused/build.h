// What fits a fused kernel to its case: a smaller batch if elements are few, and more registers if it spills.
#pragma once

#include "backends/device/fused/source.h"

// Writes and compiles the kernel for the plan's launch configuration, and completes the plan. It may still decline.
int FusedCompile(FusedPlan *plan, const FusedShape *shape, Text *objection);

// Shrinks a batch, as far as `min_batch_size`, until the term has a block for each multiprocessor. A partial problem
// has no fixed size, and keeps its batch.
int FusedFillDevice(const FusedPlan *plan, int batch_size, int min_batch_size);

// The registers that hold a thread's point data, if it is read early: that of one round, and that of all.
double FusedRoundRegisters(const FusedPlan *plan);
double FusedEarlyRegisters(const FusedPlan *plan);

// These two let the schedule override what the rules have put in the configuration: the batch and the block, given that
// at most `max_batch_size` elements fit; and then the loads, of which those that the kernel cannot have are dropped.
void FusedScheduleBlock(FusedPlan *plan, CeedSize max_batch_size);
void FusedScheduleLoads(FusedPlan *plan);
