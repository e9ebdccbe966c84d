// PETSc's side of the discretisation: a Gmsh mesh, divided among the ranks, with Lagrange elements on it.
#pragma once

#include <petscdmplex.h>

// Quits with a message if the file cannot be read, or does not hold only hexahedra or only tetrahedra.
PetscErrorCode PlexRead(MPI_Comm comm, const char *path, DM *dm, PetscBool *has_tetrahedra);

// Adds one scalar field, fixed on the whole boundary. Local vectors hold the fixed nodes; global ones leave them out.
PetscErrorCode PlexAddField(DM dm, PetscBool has_tetrahedra, PetscInt degree);

// Sets each node of a local vector to the value of a function there.
typedef double (*ScalarFunction)(const double x[3]);
PetscErrorCode PlexInterpolate(DM dm, ScalarFunction function, InsertMode mode, Vec local);
