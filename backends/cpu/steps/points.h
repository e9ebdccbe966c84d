// Steps that apply a tensor basis at the points of an at-points operator, whose elements come one to a batch.
#pragma once

#include "backends/cpu/steps/basis.h"

// Gathers the reference coordinates of the element's points.
Place AddCoordinates(Program *program);

// From `nodal` to the point arrays, or back. The transpose may spoil those arrays.
void AddBasisAtPoints(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place coordinates,
                      Place nodal);
