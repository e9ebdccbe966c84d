// Decides what the host runs for a QFunction: its pointer, or its source, compiled.
#pragma once

#include "core/qfunction.h"

// Makes the QFunction ready for QFunctionCall, or raises an error if the host has nothing to run.
int PrepareHostFunction(CeedQFunction qf);
