// Steps that apply a tensor basis at the points of an at-points operator, whose elements come one to a batch.
#pragma once

#include "backends/cpu/fields.h"

// Gathers the reference coordinates of the element's points.
Place AddCoordinates(Program *program);

// From `nodal` to the space's arrays, or back. The transpose may spoil those arrays.
void AddBasisAtPoints(Program *program, const Space *space, CeedTransposeMode t_mode, Place coordinates, Place nodal);
