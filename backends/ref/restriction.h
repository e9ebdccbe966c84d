// The reference gather and scatter, one entry at a time, for every kind of restriction.
#pragma once

#include "core/backend.h"

int RefApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                        CeedScalar *v);

// RefGather applies E, and RefScatterAdd E^T, to component `c` of element `e`, whose nodes lie `stride` apart.
void RefGather(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *l_vector, CeedScalar *nodes,
               CeedSize stride);

void RefScatterAdd(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *nodes, CeedSize stride,
                   CeedScalar *l_vector, bool is_shared);

// What node `n` receives from the transpose of the element's orientation.
CeedScalar RefUnorient(CeedElemRestriction rstr, CeedInt e, CeedInt n, const CeedScalar *nodes, CeedSize stride);
