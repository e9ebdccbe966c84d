// The block size, register budget and shared-memory layout of a fused tensor kernel.
#pragma once

#include "backends/device/fused/cubes.h"

// Given the shape in `cubes` (dim, Q and longest), completes it and sets the plan's schedule. It declines an element
// that does not fit in shared memory. Nothing depends on the mesh, so one kernel serves all.
void ChooseTensorSchedule(FusedPlan *plan, Cubes *cubes, Text *objection);

// Whether the atomic sums of an output are so much of the traffic that a pattern (jit-source/pattern.h) pays.
bool WantsPattern(const FusedPlan *plan, const Cubes *cubes, const Evaluation *channel);
