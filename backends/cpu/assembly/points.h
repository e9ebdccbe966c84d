// Steps that assemble a block of an operator at points. Each point has shape functions of its own, so these steps take
// them from the batch's tables where those at quadrature points have fixed matrices.
#pragma once

#include "backends/cpu/assembly/block.h"

// Sets the axes and tables of a block whose program and groups are set.
void BlockTabulate(Block *block);

// Tells the program that its latest step reads the block's tables.
void BlockUseTables(Block *block);

// The share of the batch's points in entry (i, j) of an element matrix, from D for one input component.
CeedScalar BlockEntryAtPoints(const Block *block, const Batch *batch, const CeedScalar *response, CeedInt out_comp,
                              CeedSize i, CeedSize j);

// Whether both groups have the same shape functions, as AddDiagonalAtPoints needs.
bool BlockHasOneBasis(const Block *block);

// Puts the diagonal of the element matrix for one pair of components at `nodal`, with sums factorised.
void AddDiagonalAtPoints(Block *block, Place response, CeedInt out_comp, Place nodal);

// Multiplies out the block's bases: B_in as [a][point][column, padded], and B_out^T as [row][b][point]. Each direction
// has the batch's row length of points.
void AddBasesAtPoints(Block *block, CeedSize padded_columns, Place *in_basis, Place *out_basis);
