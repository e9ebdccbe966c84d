// Operators that scale values point by point between two spaces: multigrid transfers and the FDM inverse.
#pragma once

#include "interface/operator/operator.h"

// A finite-element space. With CEED_BASIS_NONE, the values at the nodes are taken as they are.
typedef struct {
  CeedElemRestriction rstr;
  CeedBasis           basis;
} Space;

// Makes the ready operator E_out^T B_out^T diag(E_scale scale) B_in E_in.
int CreateScalingOperator(Ceed ceed, Space in, CeedElemRestriction scale_rstr, CeedVector scale, Space out,
                          CeedOperator *op);
