// The step that calls the QFunction.
#pragma once

#include "backends/cpu/program/program.h"

// Adds a call on the arrays at `in` and `out`; both lists are copied. An input with no buffer is read in place from its
// vector.
void AddCall(Program *program, const Place *in, const Place *out);
