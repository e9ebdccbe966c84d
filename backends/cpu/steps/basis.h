// Steps that apply a basis at its quadrature points.
#pragma once

#include "backends/cpu/program/program.h"
#include "core/analysis/factors.h"

// The QFunction's arrays for the fields of an evaluation. A field that is absent has no place.
typedef struct {
  const Evaluation *eval;
  Place             values, derivative;
} PointArrays;

// Where an evaluation's nodal values go: a new buffer, or the array of its values if those are the same thing.
Place AddNodalBuffer(Program *program, const PointArrays *arrays);

// From `nodal` to the point arrays, or back. The transpose may spoil those arrays.
void AddBasis(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place nodal);

// From the nodal values of a field that IsLinear, to its array for one plane.
void AddLinearPlane(Program *program, const Field *field, CeedInt plane, Place nodal, Place out);
