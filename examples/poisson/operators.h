// The operators of Poisson's equation, on any mesh. The PETSc example uses them too.
#pragma once

#include "common/mesh.h"

// Returns the stiffness operator, and fills in the right-hand side.
CeedOperator Discretise(const Mesh *mesh, const Space *space, CeedVector rhs);

// The L2 norm of the difference between `u` and the exact solution.
double L2Error(const Mesh *mesh, const Space *space, CeedVector u);
