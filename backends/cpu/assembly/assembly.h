// Programs for the actions that assemble.
#pragma once

#include "backends/cpu/program.h"

// Whether D comes from memory, and not from the QFunction.
static inline bool ReadsJacobian(const Problem *problem) {
  return problem->jacobian && problem->action != ACTION_APPLY && problem->action != ACTION_JACOBIAN;
}

// The whole program of any action but ACTION_APPLY.
void AddAssembly(Program *program);
