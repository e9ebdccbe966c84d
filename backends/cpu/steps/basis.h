// Steps that apply a basis at its quadrature points.
#pragma once

#include "backends/cpu/program/factored_basis.h"
#include "backends/cpu/program/program.h"

// The QFunction's arrays for the fields of an evaluation. A field that is absent has no place.
typedef struct {
  const Evaluation *eval;
  Place             values, derivative;
} PointArrays;

// The place for an evaluation's nodal values: a new buffer, or its point values if nodes and points coincide.
Place AddNodalBuffer(Program *program, const PointArrays *arrays);

// Applies the basis from `nodal` to the point arrays, or its transpose, which may overwrite those arrays. The nodes
// are in block order.
void AddBasis(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place nodal);

// The same for nodes in the caller's order, and for arrays of `num_comp` components, which need not be the basis's
// number.
void AddBasisComponents(Program *program, CeedBasis basis, CeedInt num_comp, Place values, Place derivative,
                        CeedTransposeMode t_mode, Place nodal);

// Evaluates one plane of a field that IsLinear from its nodal values.
void AddLinearPlane(Program *program, const Field *field, CeedInt plane, Place nodal, Place out);
