// Creating and destroying bases.
#pragma once

#include "interface/basis/basis.h"

int BasisCreateTensor(Ceed ceed, CeedInt dim, CeedInt num_comp, BasisTables tables, CeedBasis *basis);

int BasisCreateDense(Ceed ceed, CeedFESpace space, CeedElemTopology topology, CeedInt num_comp, BasisTables tables,
                     CeedBasis *basis);
