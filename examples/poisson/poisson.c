// Solves -div grad u = f on a curved mesh, with a known solution whose values are imposed on the boundary.
#include "common/solver.h"
#include "common/vtk.h"
#include "poisson/qfunctions.h"

// Fills in the metric at each quadrature point, and the right-hand side.
static void RunSetUp(const Mesh *mesh, const Space *space, CeedElemRestriction metric_layout, CeedVector metric,
                     CeedVector rhs) {
  CeedQFunction qf;
  CeedOperator  op;

  CeedQFunctionCreateInterior(mesh->ceed, 1, SetUp, SetUp_loc, &qf);
  AddGeometryInputs(qf);
  CeedQFunctionAddOutput(qf, "metric", 6, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "source", 1, CEED_EVAL_INTERP);

  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  SetGeometryInputs(mesh, op);
  CeedOperatorSetField(op, "metric", metric_layout, CEED_BASIS_NONE, metric);
  CeedOperatorSetField(op, "source", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, CEED_VECTOR_NONE, rhs, CEED_REQUEST_IMMEDIATE);

  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
}

// Returns the stiffness operator, and fills in the right-hand side.
static CeedOperator Discretise(const Mesh *mesh, const Space *space, CeedVector rhs) {
  CeedElemRestriction metric_layout;
  CeedVector          metric;
  CeedQFunction       qf;
  CeedOperator        op;

  CreatePointData(mesh, 6, &metric_layout, &metric);
  RunSetUp(mesh, space, metric_layout, metric, rhs);

  CeedQFunctionCreateInterior(mesh->ceed, 1, Diffuse, Diffuse_loc, &qf);
  CeedQFunctionAddInput(qf, "du", 3, CEED_EVAL_GRAD);
  CeedQFunctionAddInput(qf, "metric", 6, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "dv", 3, CEED_EVAL_GRAD);

  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "du", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "metric", metric_layout, CEED_BASIS_NONE, metric);
  CeedOperatorSetField(op, "dv", space->restriction, space->basis, CEED_VECTOR_ACTIVE);

  // The operator keeps what it needs alive.
  CeedQFunctionDestroy(&qf);
  CeedElemRestrictionDestroy(&metric_layout);
  CeedVectorDestroy(&metric);
  return op;
}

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

static double L2Error(const Mesh *mesh, const Space *space, CeedVector u) {
  CeedElemRestriction layout;
  CeedVector          errors;
  CeedQFunction       qf;
  CeedOperator        op;
  CeedScalar          norm;

  CreatePointData(mesh, 1, &layout, &errors);
  CeedQFunctionCreateInterior(mesh->ceed, 1, WeighError, WeighError_loc, &qf);
  AddGeometryInputs(qf);
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_INTERP);
  CeedQFunctionAddOutput(qf, "error", 1, CEED_EVAL_NONE);

  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  SetGeometryInputs(mesh, op);
  CeedOperatorSetField(op, "u", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "error", layout, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, u, errors, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(errors, CEED_NORM_2, &norm);

  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  CeedElemRestrictionDestroy(&layout);
  CeedVectorDestroy(&errors);
  return norm;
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
