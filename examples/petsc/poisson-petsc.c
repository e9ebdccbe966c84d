// Solves the problem of the Poisson example on a Gmsh mesh, in parallel. PETSc divides the mesh, exchanges values and
// runs the solver. Sumac applies each rank's part of the operator.
#include <petscksp.h>

#include "common/options.h"
#include "common/system.h"
#include "petsc/bridge.h"
#include "petsc/plex.h"
#include "petsc/shell.h"
#include "poisson/operators.h"
#include "poisson/solution.h"

static const char help[] =
    "Solves Poisson's equation on a Gmsh mesh of hexahedra or tetrahedra.\n"
    "Usage: mpiexec -n RANKS poisson-petsc -mesh FILE [OPTION]...\n"
    "  -degree N     Of the elements, from 1 to 10 (default 2)\n"
    "  -ceed NAME    The resource to run on (default /cpu/self)\n"
    "  -output FILE  Writes the solution at the vertices, for ParaView; the name ends in .vtu\n"
    "PETSc's own options work too, such as -dm_refine N and -ksp_monitor.\n";

typedef struct {
  char     mesh[PETSC_MAX_PATH_LEN], output[PETSC_MAX_PATH_LEN], resource[1024];
  PetscInt degree;
} Request;

static PetscErrorCode ReadRequest(Request *request) {
  PetscBool is_vtu;

  PetscFunctionBeginUser;
  *request = (Request){.resource = "/cpu/self", .degree = 2};
  PetscCall(PetscOptionsGetString(NULL, NULL, "-mesh", request->mesh, sizeof request->mesh, NULL));
  PetscCall(PetscOptionsGetString(NULL, NULL, "-output", request->output, sizeof request->output, NULL));
  PetscCall(PetscOptionsGetString(NULL, NULL, "-ceed", request->resource, sizeof request->resource, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-degree", &request->degree, NULL));
  PetscCall(PetscStrendswith(request->output, ".vtu", &is_vtu));
  if (!*request->mesh) Quit("-mesh is missing.\n%s", help);
  if (request->degree < 1 || request->degree > 10) Quit("-degree is %d; it must be from 1 to 10", request->degree);
  if (*request->output && !is_vtu) Quit("-output is %s; it must end in .vtu", request->output);
  PetscFunctionReturn(0);
}

static PetscErrorCode SolveSystem(Mat matrix, Vec rhs, Vec solution) {
  KSP                solver;
  PC                 preconditioner;
  KSPConvergedReason reason;
  PetscInt           iterations, size;

  PetscFunctionBeginUser;
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetOperators(solver, matrix, matrix));
  PetscCall(KSPSetType(solver, KSPCG));
  PetscCall(KSPGetPC(solver, &preconditioner));
  PetscCall(PCSetType(preconditioner, PCJACOBI));
  PetscCall(KSPSetTolerances(solver, 1e-12, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
  PetscCall(KSPSetFromOptions(solver));
  PetscCall(KSPSolve(solver, rhs, solution));
  PetscCall(KSPGetConvergedReason(solver, &reason));
  if (reason < 0) Quit("No convergence: %s", KSPConvergedReasons[reason]);
  PetscCall(KSPGetIterationNumber(solver, &iterations));
  PetscCall(VecGetSize(solution, &size));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d unknowns, %d iterations\n", size, iterations));
  PetscCall(KSPDestroy(&solver));
  PetscFunctionReturn(0);
}

// Fills the free nodes of `local_u`, which holds zeros there and the boundary values elsewhere.
static PetscErrorCode Solve(DM dm, const Mesh *mesh, const Space *space, Vec local_u) {
  CeedVector source = SpaceCreateVector(space);
  Vec        local_source, rhs, u;
  Shell      shell;

  PetscFunctionBeginUser;
  PetscCall(DMCreateLocalVector(dm, &local_source));
  PetscCall(Lend(local_source, source));
  CeedOperator stiffness = Discretise(mesh, space, source);

  PetscCall(TakeBack(local_source, source));
  PetscCall(ShellCreate(dm, mesh->ceed, stiffness, &shell));

  // The right-hand side is the source, less the effect of the boundary values.
  PetscCall(MatCreateVecs(shell.matrix, &u, &rhs));
  PetscCall(ShellApplyLocal(&shell, local_u, rhs));
  PetscCall(VecScale(rhs, -1));
  PetscCall(DMLocalToGlobal(dm, local_source, ADD_VALUES, rhs));
  PetscCall(SolveSystem(shell.matrix, rhs, u));
  PetscCall(DMGlobalToLocal(dm, u, INSERT_VALUES, local_u));

  PetscCall(VecDestroy(&u));
  PetscCall(VecDestroy(&rhs));
  PetscCall(VecDestroy(&local_source));
  PetscCall(ShellDestroy(&shell));
  CeedOperatorDestroy(&stiffness);
  CeedVectorDestroy(&source);
  PetscFunctionReturn(0);
}

static PetscErrorCode PrintPartition(const Mesh *mesh) {
  const char *resource;
  PetscMPIInt rank;

  PetscFunctionBeginUser;
  CeedGetResource(mesh->ceed, &resource);
  PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
  PetscCall(PetscSynchronizedPrintf(PETSC_COMM_WORLD, "Rank %d: %d cells on %s\n", rank, mesh->num_elem, resource));
  PetscCall(PetscSynchronizedFlush(PETSC_COMM_WORLD, PETSC_STDOUT));
  PetscFunctionReturn(0);
}

static PetscErrorCode PrintError(const Mesh *mesh, const Space *space, Vec local_u) {
  CeedVector u = SpaceCreateVector(space);

  PetscFunctionBeginUser;
  PetscCall(Lend(local_u, u));
  double squared = pow(L2Error(mesh, space, u), 2);

  PetscCall(TakeBack(local_u, u));
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &squared, 1, MPI_DOUBLE, MPI_SUM, PETSC_COMM_WORLD));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "L2 error: %.7e\n", sqrt(squared)));
  CeedVectorDestroy(&u);
  PetscFunctionReturn(0);
}

static PetscErrorCode WriteSolution(const char *path, Vec local_u) {
  PetscViewer viewer;

  PetscFunctionBeginUser;
  PetscCall(PetscObjectSetName((PetscObject)local_u, "u"));
  PetscCall(PetscViewerVTKOpen(PETSC_COMM_WORLD, path, FILE_MODE_WRITE, &viewer));
  PetscCall(VecView(local_u, viewer));
  PetscCall(PetscViewerDestroy(&viewer));
  PetscFunctionReturn(0);
}

int main(int argc, char **argv) {
  Request   request;
  PetscBool has_tetrahedra;
  DM        dm;
  Vec       local_u;
  Ceed      ceed;
  Mesh      mesh;
  Space     space;

  PetscCall(PetscInitialize(&argc, &argv, NULL, help));
  PetscCall(ReadRequest(&request));
  PetscCall(PlexRead(PETSC_COMM_WORLD, request.mesh, &dm, &has_tetrahedra));
  PetscCall(PlexAddField(dm, has_tetrahedra, request.degree));

  // Sumac's default error handler ends the program, so its calls need no checks.
  CeedInit(request.resource, &ceed);
  RequireComputation(ceed);
  PetscCall(BridgeCreate(dm, has_tetrahedra, request.degree, ceed, &mesh, &space));
  PetscCall(PrintPartition(&mesh));

  PetscCall(DMCreateLocalVector(dm, &local_u));
  PetscCall(PlexInterpolate(dm, ExactSolution, INSERT_BC_VALUES, local_u));
  PetscCall(Solve(dm, &mesh, &space, local_u));
  PetscCall(PrintError(&mesh, &space, local_u));
  if (*request.output) PetscCall(WriteSolution(request.output, local_u));

  SpaceDestroy(&space);
  MeshDestroy(&mesh);
  CeedDestroy(&ceed);
  PetscCall(VecDestroy(&local_u));
  PetscCall(DMDestroy(&dm));
  return PetscFinalize();
}
