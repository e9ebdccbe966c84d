// The step that calls the QFunction.
#pragma once

#include "backends/cpu/program/program.h"

// The places of the fields' arrays are copied. An input with no place is read straight from its vector.
void AddCall(Program *program, const Place *in, const Place *out);
