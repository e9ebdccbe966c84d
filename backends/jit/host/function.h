// Decides what the host runs for a QFunction: its pointer, or its source, compiled.
#pragma once

#include "core/qfunction.h"
#include "core/text.h"

// Makes the QFunction ready for QFunctionCall, with a context of its present size, or raises an error if the host has
// nothing to run.
int PrepareHostFunction(CeedQFunction qf);

// Appends what runs and why, unless the pointer was the only choice.
void DescribeHostFunction(CeedQFunction qf, Text *description);
