// The steps around a QFunction: E and B for its inputs, and B^T and E^T for its outputs.
#pragma once

#include "backends/cpu/program/program.h"

// A new buffer for the array of one field.
Place AddFieldBuffer(Program *program, const Field *field);

// Adds the steps that prepare all inputs, or only the passive ones. Returns the places of their arrays, or NULL after
// an error. An input that the QFunction reads in place from its vector has no buffer.
Place *AddInputs(Program *program, bool with_active);

// Adds all the steps of ACTION_APPLY.
void AddApply(Program *program);

// Adds a constant buffer of `before` zeros, `count` ones and `after` zeros.
Place AddOnes(Program *program, CeedSize before, CeedSize count, CeedSize after);
