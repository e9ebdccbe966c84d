// Finds how far a curved beam sags under its own weight, when one end is clamped.
#include <ceed/sumac.h>
#include <math.h>

#include "common/multigrid.h"
#include "common/vtk.h"
#include "elasticity/qfunctions.h"

// What the stiffness operator reads besides the displacement.
typedef struct {
  Material            material;
  CeedElemRestriction layout;
  CeedVector          stored;  // The geometry at each point.
} PointData;

// Also fills in the load.
static PointData SetUpPoints(const Mesh *mesh, const Space *space, CeedVector load) {
  const double  young = 1, poisson_ratio = 0.3;
  PointData     data = {.material = {.lambda = young * poisson_ratio / (1 + poisson_ratio) / (1 - 2 * poisson_ratio),
                                     .mu     = young / 2 / (1 + poisson_ratio),
                                     .weight = 1e-3}};
  CeedQFunction qf   = CreateQFunction(mesh->ceed, SetUp, SetUp_loc, &data.material, sizeof data.material);
  CeedOperator  set_up;

  CreatePointData(mesh, 10, &data.layout, &data.stored);
  AddGeometryInputs(qf);
  CeedQFunctionAddOutput(qf, "stored", 10, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "load", 3, CEED_EVAL_INTERP);
  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &set_up);
  SetGeometryInputs(mesh, set_up);
  CeedOperatorSetField(set_up, "stored", data.layout, CEED_BASIS_NONE, data.stored);
  CeedOperatorSetField(set_up, "load", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(set_up, CEED_VECTOR_NONE, load, CEED_REQUEST_IMMEDIATE);

  CeedOperatorDestroy(&set_up);
  CeedQFunctionDestroy(&qf);
  return data;
}

static CeedOperator CreateStiffness(const Mesh *mesh, const Space *space, const PointData *data) {
  CeedQFunction qf = CreateQFunction(mesh->ceed, Stress, Stress_loc, &data->material, sizeof data->material);
  CeedOperator  stiffness;

  CeedQFunctionAddInput(qf, "du", 9, CEED_EVAL_GRAD);
  CeedQFunctionAddInput(qf, "stored", 10, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "dv", 9, CEED_EVAL_GRAD);
  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &stiffness);
  CeedOperatorSetField(stiffness, "du", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(stiffness, "stored", data->layout, CEED_BASIS_NONE, data->stored);
  CeedOperatorSetField(stiffness, "dv", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedQFunctionDestroy(&qf);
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
  PointData    data      = SetUpPoints(&mesh, space, load);
  CeedOperator stiffness = CreateStiffness(&mesh, space, &data), rounded = CreateStiffness(&mesh, space, &data);

  // A preconditioner needs few digits, so all of its levels read half the bytes. The solution keeps every digit.
  SumacOperatorSetPointPrecision(rounded, CEED_SCALAR_FP32);
  Level *levels = MultigridCreate(&mesh, space, rounded, FACE_AT_ANGLE_ZERO);
  Solver solver = SolverCreate(space, stiffness, Multigrid(levels));

  SolveAndReport(&solver, load, displacement, &options);
  PrintResults(space, load, displacement);
  if (options.output) WriteVtk(options.output, &mesh, space, "displacement", displacement);

  SolverDestroy(&solver);
  MultigridDestroy(levels);
  CeedOperatorDestroy(&rounded);
  CeedOperatorDestroy(&stiffness);
  CeedElemRestrictionDestroy(&data.layout);
  CeedVectorDestroy(&data.stored);
  CeedVectorDestroy(&load);
  CeedVectorDestroy(&displacement);
  MeshDestroy(&mesh);
  CeedDestroy(&ceed);
  return 0;
}
