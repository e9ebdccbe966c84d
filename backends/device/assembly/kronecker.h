// The parts of a fused assembly kernel's source that serve jit-source/assembly/kronecker.h.
#pragma once

#include "backends/device/assembly/launch_config.h"

// Appends what the method needs at file scope: the two bases' 1D matrices, nodes and scales.
void EmitKroneckerTables(const AssemblyConfig *config, Text *source);

// Appends the statements that take D, in shared memory, to the entries of each pair of blocks.
void EmitKroneckerPairs(const AssemblyConfig *config, bool is_matrix, Text *body);
