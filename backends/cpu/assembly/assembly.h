// Builds the programs that assemble a QFunction, a diagonal, point blocks or element matrices.
#pragma once

#include "backends/cpu/program/program.h"

// Adds all the steps of any action but ACTION_APPLY.
void AddAssembly(Program *program);
