// Reads and distributes the mesh, and puts Lagrange elements on it.
#include "petsc/plex.h"

#include "common/system.h"

static const char boundary_label[] = "boundary";

// An error handler, which puts one line in the place of PETSc's traceback.
static PetscErrorCode RefuseFile(MPI_Comm comm, int line, const char *function, const char *source, PetscErrorCode code,
                                 PetscErrorType type, const char *message, void *path) {
  Quit("Cannot read %s as a Gmsh mesh: %s", (const char *)path, message);
}

// A cell that repeats a vertex has fewer vertices, edges and faces than its kind.
static PetscErrorCode CheckParts(DM dm, const char *path, PetscInt cell, DMPolytopeType type) {
  const PetscInt expected = type == DM_POLYTOPE_HEXAHEDRON ? 8 + 12 + 6 + 1 : 4 + 6 + 4 + 1;
  PetscInt       num_parts, *parts = NULL;

  PetscFunctionBeginUser;
  PetscCall(DMPlexGetTransitiveClosure(dm, cell, PETSC_TRUE, &num_parts, &parts));
  if (num_parts != expected)
    Quit("Cell %d of the mesh %s repeats a node, or names one that is missing", cell + 1, path);
  PetscCall(DMPlexRestoreTransitiveClosure(dm, cell, PETSC_TRUE, &num_parts, &parts));
  PetscFunctionReturn(0);
}

// For the rank that holds the whole mesh.
static PetscErrorCode CheckCells(DM dm, const char *path, PetscBool *has_tetrahedra) {
  PetscInt       dim, start, end;
  DMPolytopeType first, type;

  PetscFunctionBeginUser;
  PetscCall(DMGetDimension(dm, &dim));
  if (dim != 3) Quit("The mesh %s has dimension %d; it must have dimension 3", path, (int)dim);
  PetscCall(DMPlexGetHeightStratum(dm, 0, &start, &end));
  PetscCall(DMPlexGetCellType(dm, start, &first));
  for (PetscInt cell = start; cell < end; cell++) {
    PetscCall(DMPlexGetCellType(dm, cell, &type));
    if (type != DM_POLYTOPE_HEXAHEDRON && type != DM_POLYTOPE_TETRAHEDRON) {
      Quit("The mesh %s has a %s; its cells must be hexahedra or tetrahedra", path, DMPolytopeTypes[type]);
    }
    if (type != first) Quit("The mesh %s mixes hexahedra and tetrahedra; it must have one kind", path);
    PetscCall(CheckParts(dm, path, cell, type));
  }
  *has_tetrahedra = first == DM_POLYTOPE_TETRAHEDRON ? PETSC_TRUE : PETSC_FALSE;
  PetscFunctionReturn(0);
}

// The boundary is marked before partitioning, while every face with one cell is on the true boundary.
static PetscErrorCode MarkBoundary(DM dm) {
  DMLabel label;

  PetscFunctionBeginUser;
  PetscCall(DMCreateLabel(dm, boundary_label));
  PetscCall(DMGetLabel(dm, boundary_label, &label));
  PetscCall(DMPlexMarkBoundaryFaces(dm, 1, label));
  PetscCall(DMPlexLabelComplete(dm, label));
  PetscFunctionReturn(0);
}

PetscErrorCode PlexRead(MPI_Comm comm, const char *path, DM *dm, PetscBool *has_tetrahedra) {
  PetscMPIInt rank;

  PetscFunctionBeginUser;
  PetscCall(PetscOptionsSetValue(NULL, "-dm_plex_gmsh_periodic", "false"));  // The exact solution is not periodic.
  PetscCall(PetscPushErrorHandler(RefuseFile, (void *)path));
  PetscCall(DMPlexCreateGmshFromFile(comm, path, PETSC_TRUE, dm));
  PetscCall(PetscPopErrorHandler());

  PetscCallMPI(MPI_Comm_rank(comm, &rank));
  if (rank == 0) PetscCall(CheckCells(*dm, path, has_tetrahedra));
  PetscCallMPI(MPI_Bcast(has_tetrahedra, sizeof *has_tetrahedra, MPI_BYTE, 0, comm));
  PetscCall(MarkBoundary(*dm));
  PetscCall(DMSetFromOptions(*dm));  // Partitions the mesh, and obeys options such as -dm_refine.
  PetscFunctionReturn(0);
}

PetscErrorCode PlexAddField(DM dm, PetscBool has_tetrahedra, PetscInt degree) {
  const PetscInt marked = 1;
  PetscFE        element;
  DMLabel        label;

  PetscFunctionBeginUser;
  PetscCall(PetscFECreateLagrange(PETSC_COMM_SELF, 3, 1, has_tetrahedra, degree, degree + 1, &element));
  PetscCall(PetscObjectSetName((PetscObject)element, ""));  // PETSc would add this name to the vector's in a file.
  PetscCall(DMAddField(dm, NULL, (PetscObject)element));
  PetscCall(PetscFEDestroy(&element));
  PetscCall(DMCreateDS(dm));
  PetscCall(DMGetLabel(dm, boundary_label, &label));
  PetscCall(DMAddBoundary(dm, DM_BC_ESSENTIAL, "fixed", label, 1, &marked, 0, 0, NULL, NULL, NULL, NULL, NULL));
  // A tensor basis wants a cell's nodes row by row, whereas PETSc lists them by face, edge and vertex.
  if (!has_tetrahedra) PetscCall(DMPlexSetClosurePermutationTensor(dm, PETSC_DETERMINE, NULL));
  PetscFunctionReturn(0);
}

static PetscErrorCode Evaluate(PetscInt dim, PetscReal time, const PetscReal x[], PetscInt num_comp, PetscScalar *value,
                               void *function) {
  *value = (*(ScalarFunction *)function)(x);
  return 0;
}

PetscErrorCode PlexInterpolate(DM dm, ScalarFunction function, InsertMode mode, Vec local) {
  PetscErrorCode (*evaluate)(PetscInt, PetscReal, const PetscReal[], PetscInt, PetscScalar *, void *) = Evaluate;

  void *context = &function;

  PetscFunctionBeginUser;
  PetscCall(DMProjectFunctionLocal(dm, 0, &evaluate, &context, mode, local));
  PetscFunctionReturn(0);
}
