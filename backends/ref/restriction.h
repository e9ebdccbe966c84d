#pragma once

#include "core/backend.h"

int RefApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                        CeedScalar *v);

// E and E^T, for component `c` of element `e`, whose nodes lie `stride` apart.
void RefGather(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *l_vector, CeedScalar *nodes,
               CeedSize stride);

void RefScatterAdd(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *nodes, CeedSize stride,
                   CeedScalar *l_vector, bool is_shared);

// What node `n` receives from the transpose of the element's orientation.
CeedScalar RefUnorient(CeedElemRestriction rstr, CeedInt e, CeedInt n, const CeedScalar *nodes, CeedSize stride);
