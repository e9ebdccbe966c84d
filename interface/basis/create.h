// Creating and destroying bases.
#pragma once

#include "interface/basis/basis.h"

// The host arrays that define a basis, along one axis for a tensor basis. They are copied; NULL stands for zeros.
typedef struct {
  CeedInt           P, Q;
  const CeedScalar *interp, *derivative, *q_ref, *q_weight;
} BasisTables;

// Makes a tensor H1 basis from its 1D tables, after checking the sizes.
int BasisCreateTensor(Ceed ceed, CeedInt dim, CeedInt num_comp, BasisTables tables, CeedBasis *basis);

// Makes a basis from tables for the whole element, after checking the sizes and the topology.
int BasisCreateDense(Ceed ceed, CeedFESpace space, CeedElemTopology topology, CeedInt num_comp, BasisTables tables,
                     CeedBasis *basis);
