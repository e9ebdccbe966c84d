// Describes one rank's part of a DMPlex to Sumac, and lends PETSc's arrays to it.
#pragma once

#include <petscdmplex.h>

#include "common/mesh.h"

_Static_assert(_Generic((PetscScalar *)0, CeedScalar *: true, default: false) && sizeof(PetscInt) == sizeof(CeedInt),
               "This example needs a PETSc with real doubles and 32-bit indices");

// Makes the space of the field of `dm`, and a mesh whose cells have shapes of the same degree. It quits with a message
// if a cell is inverted.
PetscErrorCode BridgeCreate(DM dm, PetscBool has_tetrahedra, PetscInt degree, Ceed ceed, Mesh *mesh, Space *space);

// Between these two calls `vector` works on the array of `local`, with no copy.
PetscErrorCode Lend(Vec local, CeedVector vector);
PetscErrorCode TakeBack(Vec local, CeedVector vector);
