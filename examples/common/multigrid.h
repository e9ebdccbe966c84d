// A p-multigrid preconditioner. The degree halves from level to level on one mesh, and Chebyshev polynomials smooth
// every level but the last, which has linear elements and is solved by conjugate gradients.
#pragma once

#include "common/solver.h"

typedef struct Level Level;

// Builds the level of `space` and `op`, and all the coarser ones.
Level *MultigridCreate(const Mesh *mesh, const Space *space, CeedOperator op, Boundary boundary);
void   MultigridDestroy(Level *level);

// One V-cycle.
Preconditioner Multigrid(Level *finest);
