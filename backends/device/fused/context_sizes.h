// Integers in a QFunction's context that equal sizes of its operator. Such a QFunction usually loops or switches on
// them, and a loop of unknown length moves its fields out of registers. So a kernel has a second copy of its columns,
// under a test that the context still has these values, and in that copy the compiler knows them.
#pragma once

#include "backends/device/fused/plan.h"

// The number of such integers that a kernel should know.
int CountContextSizes(const FusedPlan *plan);

// Whether the kernel that was built may write its context, so that the sizes could change after the test.
bool MayChangeContextSizes(const FusedPlan *plan);

// Defines the test, JIT_CONTEXT_HAS_SIZES, and SizedQFunction, which is QFunction for use under that test. The call
// comes after EmitQFunction.
void EmitSizedQFunction(const FusedPlan *plan, Text *source);
