// Finds how far a curved beam sags under its own weight, when one end is clamped.
#include <ceed/sumac.h>
#include <math.h>

#include "common/multigrid.h"
#include "common/vtk.h"
#include "elasticity/qfunctions.h"

// Returns the stiffness operator, and fills in the load.
static CeedOperator Discretise(const Mesh *mesh, const Space *space, CeedVector load) {
  const double        young = 1, poisson_ratio = 0.3;
  const Material      material  = {.lambda = young * poisson_ratio / (1 + poisson_ratio) / (1 - 2 * poisson_ratio),
                                   .mu     = young / 2 / (1 + poisson_ratio),
                                   .weight = 1e-3};
  CeedQFunction       set_up_qf = CreateQFunction(mesh->ceed, SetUp, SetUp_loc, &material, sizeof material);
  CeedQFunction       stress_qf = CreateQFunction(mesh->ceed, Stress, Stress_loc, &material, sizeof material);
  CeedOperator        set_up, stiffness;
  CeedElemRestriction layout;
  CeedVector          stored;

  CreatePointData(mesh, 10, &layout, &stored);

  AddGeometryInputs(set_up_qf);
  CeedQFunctionAddOutput(set_up_qf, "stored", 10, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(set_up_qf, "load", 3, CEED_EVAL_INTERP);
  CeedOperatorCreate(mesh->ceed, set_up_qf, NULL, NULL, &set_up);
  SetGeometryInputs(mesh, set_up);
  CeedOperatorSetField(set_up, "stored", layout, CEED_BASIS_NONE, stored);
  CeedOperatorSetField(set_up, "load", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(set_up, CEED_VECTOR_NONE, load, CEED_REQUEST_IMMEDIATE);

  CeedQFunctionAddInput(stress_qf, "du", 9, CEED_EVAL_GRAD);
  CeedQFunctionAddInput(stress_qf, "stored", 10, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(stress_qf, "dv", 9, CEED_EVAL_GRAD);
  CeedOperatorCreate(mesh->ceed, stress_qf, NULL, NULL, &stiffness);
  CeedOperatorSetField(stiffness, "du", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(stiffness, "stored", layout, CEED_BASIS_NONE, stored);
  CeedOperatorSetField(stiffness, "dv", space->restriction, space->basis, CEED_VECTOR_ACTIVE);

  CeedOperatorDestroy(&set_up);
  CeedQFunctionDestroy(&set_up_qf);
  CeedQFunctionDestroy(&stress_qf);
  CeedElemRestrictionDestroy(&layout);
  CeedVectorDestroy(&stored);
  return stiffness;
}

static double LargestLength(const Space *space, CeedVector displacement) {
  const CeedScalar *u;
  double            largest = 0;

  CeedVectorGetArrayRead(displacement, CEED_MEM_HOST, &u);
  for (CeedSize i = 0; i < space->length; i += 3) largest = fmax(largest, hypot(hypot(u[i], u[i + 1]), u[i + 2]));
  CeedVectorRestoreArrayRead(displacement, &u);
  return largest;
}

static void PrintResults(const Space *space, CeedVector load, CeedVector displacement) {
  CeedScalar work;

  SumacVectorDot(load, displacement, &work);
  printf("Strain energy: %.4e\nLargest displacement: %.4e\n", work / 2, LargestLength(space, displacement));
}

int main(int argc, char **argv) {
  const char   *summary = "Bends a clamped, curved beam under its own weight, by conjugate gradients with p-multigrid.";
  const Options options = ParseOptions(argc, argv, summary, 4, 5);
  Ceed          ceed    = OpenResource(&options);
  Mesh          mesh    = MeshCreate(ceed, options.size, options.degree);
  const Space  *space   = &mesh.shape;  // Displacements are vectors of the same degree as the coordinates.

  PrintProblem(&mesh, space);
  CeedVector   displacement = SpaceCreateVector(space), load = SpaceCreateVector(space);
  CeedOperator stiffness = Discretise(&mesh, space, load);
  Level       *levels    = MultigridCreate(&mesh, space, stiffness, FACE_AT_ANGLE_ZERO);
  Solver       solver    = SolverCreate(space, stiffness, Multigrid(levels));

  SolveAndReport(&solver, load, displacement, &options);
  PrintResults(space, load, displacement);
  if (options.output) WriteVtk(options.output, &mesh, space, "displacement", displacement);

  SolverDestroy(&solver);
  MultigridDestroy(levels);
  CeedOperatorDestroy(&stiffness);
  CeedVectorDestroy(&load);
  CeedVectorDestroy(&displacement);
  MeshDestroy(&mesh);
  CeedDestroy(&ceed);
  return 0;
}
