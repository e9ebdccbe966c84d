// Solves -div grad u = f on a curved mesh, with a known solution whose values are imposed on the boundary.
#include "common/solver.h"
#include "common/vtk.h"
#include "poisson/operators.h"
#include "poisson/solution.h"

static void SetBoundaryValues(const Mesh *mesh, const Space *space, CeedVector u) {
  const CeedScalar *x;
  CeedScalar       *values;

  CeedVectorGetArrayRead(mesh->coordinates, CEED_MEM_HOST, &x);
  CeedVectorGetArrayWrite(u, CEED_MEM_HOST, &values);
  for (CeedSize node = 0; node < space->num_nodes; node++) {
    values[node] = IsOnBoundary(space, WHOLE_BOUNDARY, node) ? ExactSolution(&x[3 * node]) : 0;
  }
  CeedVectorRestoreArray(u, &values);
  CeedVectorRestoreArrayRead(mesh->coordinates, &x);
}

int main(int argc, char **argv) {
  const char *summary =
      "Solves Poisson's equation on a curved mesh, by conjugate gradients with Jacobi's preconditioner.";
  const Options options = ParseOptions(argc, argv, summary, 4, 10);
  Ceed          ceed    = OpenResource(&options);
  Mesh          mesh    = MeshCreate(ceed, options.size, options.degree);
  Space         space   = SpaceCreate(&mesh, options.degree, 1);

  PrintProblem(&mesh, &space);
  CeedVector   u = SpaceCreateVector(&space), rhs = SpaceCreateVector(&space);
  CeedOperator stiffness        = Discretise(&mesh, &space, rhs);
  CeedVector   inverse_diagonal = CreateInverseDiagonal(&space, stiffness, WHOLE_BOUNDARY);
  Solver       solver           = SolverCreate(&space, stiffness, Jacobi(inverse_diagonal));

  SetBoundaryValues(&mesh, &space, u);
  SolveAndReport(&solver, rhs, u, &options);
  printf("L2 error: %.3e\n", L2Error(&mesh, &space, u));
  if (options.output) WriteVtk(options.output, &mesh, &space, "u", u);

  SolverDestroy(&solver);
  CeedVectorDestroy(&inverse_diagonal);
  CeedOperatorDestroy(&stiffness);
  CeedVectorDestroy(&rhs);
  CeedVectorDestroy(&u);
  SpaceDestroy(&space);
  MeshDestroy(&mesh);
  CeedDestroy(&ceed);
  return 0;
}
