// Sums that threads put off, for a mesh that colours badly because it is shuffled or has a node in many elements. This
// is propagation blocking: the vector is cut into ranges, and each value of each batch has a slot in the bin of its
// range. After the last batch, one thread adds each bin to its range. No two threads write to one entry, a bin is
// written and read in order, and each sum has the order of the batches.
#pragma once

#include "backends/cpu/program/program.h"

// The index of a value that is padding.
#define NO_ENTRY UINT32_MAX

// The length of the part of an output in which two elements can add to the same entry.
CeedSize ContestedLength(const Problem *problem, int vector);

// Whether a field adds to its vector, or to a diagonal.
bool IsAdded(const Problem *problem, const Field *field);

// Whether the program is an apply whose sums all have fixed sizes, and 32-bit indices.
bool CanHaveBins(const Program *program);

// Adds a step that puts the `size` values at `in` into bins. `indices` is [batch][size], and says where they belong in
// `vector`. It must live as long as the program, which changes it.
void AddBins(Program *program, int vector, CeedSize size, uint32_t *indices, Place in);

// Empties one thread's share of the bins into their vector.
void EmptyBins(const Bins *bins, int thread, const Batch *batch);
