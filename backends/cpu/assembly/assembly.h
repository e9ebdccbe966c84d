// Programs for the actions that assemble.
#pragma once

#include "backends/cpu/program/program.h"

// The whole program of any action but ACTION_APPLY.
void AddAssembly(Program *program);
