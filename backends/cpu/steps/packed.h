// Steps that unpack point data for a batch: constants are broadcast over their elements, and floats are widened.
#pragma once

#include "backends/cpu/program/program.h"

// Adds the prefetching of an input whose format is not plain, and the step that gathers its constants. Returns their
// place, as [component among per_element][element].
Place AddPackedInput(Program *program, const Evaluation *eval);

// Fills `out` with one plane of the input, as [component][point][element].
void AddUnpacking(Program *program, const Evaluation *eval, Place constants, CeedInt plane, Place out);
