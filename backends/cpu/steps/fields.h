// The steps around a QFunction: E and B for its inputs, and B^T and E^T for its outputs.
#pragma once

#include "backends/cpu/program/program.h"

// A new buffer for the array of one field.
Place AddFieldBuffer(Program *program, const Field *field);

// Prepares all inputs, or only the passive ones. Returns the places of their arrays, or NULL after an error. An input
// that the QFunction reads straight from its vector has no place.
Place *AddInputs(Program *program, bool with_active);

// The whole program of ACTION_APPLY.
void AddApply(Program *program);

// A constant in which `count` ones follow `before` zeros, with `after` more zeros behind them.
Place AddOnes(Program *program, CeedSize before, CeedSize count, CeedSize after);
