// Steps that apply a tensor basis at the points of an at-points operator, which runs in single-element batches.
#pragma once

#include "backends/cpu/steps/basis.h"

// Gathers the reference coordinates of the element's points.
Place AddCoordinates(Program *program);

// Applies the basis from `nodal` to the point arrays, or its transpose, which may overwrite those arrays.
void AddBasisAtPoints(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place coordinates,
                      Place nodal);
