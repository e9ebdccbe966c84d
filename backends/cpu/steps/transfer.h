// Steps that apply a restriction, or its transpose, to a batch.
#pragma once

#include "backends/cpu/program/program.h"
#include "core/analysis/index_map.h"

// Fills `out` with [component][node][element], oriented. At points, rows are padded to the batch's row length.
// Here and below, the nodes in scratch memory are in `order`, or in the caller's order if that is NULL.
void AddGather(Program *program, CeedElemRestriction rstr, int vector, const NodeOrder *order, Place out);

// Gathers only the points of one plane, from a restriction with contiguous elements.
void AddPlaneGather(Program *program, CeedElemRestriction rstr, int vector, CeedInt plane, Place out);

// Applies the restriction's transpose to `in`, and adds the result to an output of an apply.
void AddScatter(Program *program, CeedElemRestriction rstr, int vector, const NodeOrder *order, Place in);

// Adds the diagonals of the element matrices to the result. For point blocks, `in` has a component for each entry.
void AddDiagonalScatter(Program *program, CeedElemRestriction rstr, const NodeOrder *order, Place in);

// Moves `num_comp` components into block order, or out of it.
void AddPermutation(Program *program, Permutation permutation, CeedInt num_comp, Place in, Place out);

// Load and store `count` components of the problem's assembled QFunction.
void AddAssembledLoad(Program *program, CeedInt first, CeedInt count, Place out);
void AddAssembledStore(Program *program, CeedInt first, CeedInt count, Place in);

// Prefetches a contiguous input that the QFunction reads in place.
void AddInPlaceStream(Program *program, CeedElemRestriction rstr, int vector);

// Zeroes the entries before `end` of an apply's output, except those already zeroed.
void ZeroOutput(Batch *batch, int vector, CeedSize end);
