// Steps that apply a basis at its quadrature points.
#pragma once

#include "backends/cpu/fields.h"

enum { MAX_AXES = 3 };

// Where a space's nodal values go: a new buffer, or the array of its values if those are the same thing.
Place AddNodalBuffer(Program *program, const Space *space);

// From `nodal` to the space's arrays, or back. The transpose may spoil those arrays.
void AddBasis(Program *program, const Space *space, CeedTransposeMode t_mode, Place nodal);

// From the nodal values of a field that IsLinear, to its array for one slab.
void AddLinearPlane(Program *program, const Field *field, CeedInt slab, Place nodal, Place out);
