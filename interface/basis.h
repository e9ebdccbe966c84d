// Bases, as the rest of the interface uses them. These check what their public namesakes do, apart from the handles.
#pragma once

#include "core/basis.h"

// The host arrays that define a basis, along one axis for a tensor basis. They are copied; NULL stands for zeros.
typedef struct {
  CeedInt           P, Q;
  const CeedScalar *interp, *derivative, *q_ref, *q_weight;
} BasisTables;

// The number of rows in the table of a mode.
static inline CeedSize BasisTableRows(CeedBasis basis, CeedEvalMode mode) {
  return (CeedSize)basis->Q * (basis->is_tensor ? 1 : BasisNumDirections(basis, mode));
}

int BasisCreateTensor(Ceed ceed, CeedInt dim, CeedInt num_comp, BasisTables tables, CeedBasis *basis);
int BasisCreateDense(Ceed ceed, CeedFESpace space, CeedElemTopology topology, CeedInt num_comp, BasisTables tables,
                     CeedBasis *basis);
int BasisCreateProjection(CeedBasis from, CeedBasis to, CeedBasis *projection);

// Raises an error with `code` unless the basis is a tensor basis.
int BasisRequireTensor(CeedBasis basis, int code);

// Prints the basis, as CeedObjectView does.
int BasisView(CeedObject object, FILE *stream);

int BasisFlops(CeedBasis basis, CeedTransposeMode t_mode, CeedEvalMode mode, bool is_at_points, CeedInt num_points,
               CeedSize *flops);

// Raises an error unless the basis can be evaluated at arbitrary points.
int BasisRequireEvaluableAtPoints(CeedBasis basis);
