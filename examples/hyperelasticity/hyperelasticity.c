// Twists one end of a curved rubber beam, holds the other, and presses on its top. Newton's method finds its shape.
#include <ceed/sumac.h>
#include <math.h>

#include "common/multigrid.h"
#include "common/system.h"
#include "common/vtk.h"
#include "hyperelasticity/qfunctions.h"

enum { MAX_NEWTON_STEPS = 20 };

static CeedOperator CreateInternalForce(const Mesh *mesh, const Space *space, CeedQFunction qf) {
  CeedOperator op;

  AddGeometryInputs(qf);
  CeedQFunctionAddInput(qf, "du", 9, CEED_EVAL_GRAD);
  CeedQFunctionAddOutput(qf, "dv", 9, CEED_EVAL_GRAD);
  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  SetGeometryInputs(mesh, op);
  CeedOperatorSetField(op, "du", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "dv", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  return op;
}

// The coordinates and the displacement share a space, and so also its part on the top.
static CeedOperator CreateTraction(const Mesh *mesh, CeedQFunction qf) {
  Space        top = SpaceOnTop(mesh, &mesh->shape);
  CeedOperator op;

  CeedQFunctionAddInput(qf, "dx", 6, CEED_EVAL_GRAD);
  CeedQFunctionAddInput(qf, "weight", 1, CEED_EVAL_WEIGHT);
  CeedQFunctionAddOutput(qf, "v", 3, CEED_EVAL_INTERP);
  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "dx", top.restriction, top.basis, mesh->coordinates);
  CeedOperatorSetField(op, "weight", CEED_ELEMRESTRICTION_NONE, top.basis, CEED_VECTOR_NONE);
  CeedOperatorSetField(op, "v", top.restriction, top.basis, CEED_VECTOR_ACTIVE);
  SpaceDestroy(&top);
  return op;
}

static CeedOperator CreateResidual(const Mesh *mesh, const Space *space) {
  const Constants constants = {.lambda = 1.5, .mu = 1, .traction = {0, 0, -0.05}};
  CeedQFunction   force = CreateQFunction(mesh->ceed, InternalForce, InternalForce_loc, &constants, sizeof constants);
  CeedQFunction   traction = CreateQFunction(mesh->ceed, Traction, Traction_loc, &constants, sizeof constants);
  CeedOperator    terms[]  = {CreateInternalForce(mesh, space, force), CreateTraction(mesh, traction)}, residual;

  CeedOperatorCreateComposite(mesh->ceed, &residual);
  for (int i = 0; i < 2; i++) {
    CeedOperatorCompositeAddSub(residual, terms[i]);
    CeedOperatorDestroy(&terms[i]);
  }
  CeedQFunctionDestroy(&force);
  CeedQFunctionDestroy(&traction);
  return residual;
}

// Turns the end at 90 degrees about its centre, (0, 1.5, 0.5). The other end stays where it is.
static void PrescribeTwist(const Mesh *mesh, const Space *space, CeedVector displacement) {
  const double      angle = 0.4;
  const CeedScalar *x;
  CeedScalar       *u;

  CeedVectorGetArrayRead(mesh->coordinates, CEED_MEM_HOST, &x);
  CeedVectorGetArray(displacement, CEED_MEM_HOST, &u);
  for (CeedSize node = 0; node < space->num_nodes; node++) {
    const double y = x[3 * node + 1] - 1.5, z = x[3 * node + 2] - 0.5;

    if (!IsOnBoundary(space, BOTH_ENDS, node) || IsOnBoundary(space, FACE_AT_ANGLE_ZERO, node)) continue;
    u[3 * node + 1] = (cos(angle) - 1) * y - sin(angle) * z;
    u[3 * node + 2] = sin(angle) * y + (cos(angle) - 1) * z;
  }
  CeedVectorRestoreArray(displacement, &u);
  CeedVectorRestoreArrayRead(mesh->coordinates, &x);
}

// Solves `stiffness` times `update` = `rhs`, for the unknowns between the ends. The Jacobian follows its state by
// itself, but the preconditioner's diagonals and eigenvalues do not, so each solve makes its own.
static CeedInt SolveLinear(const Mesh *mesh, CeedOperator stiffness, CeedVector rhs, CeedVector update,
                           double tolerance, CeedInt max_iterations) {
  Level         *levels   = MultigridCreate(mesh, &mesh->shape, stiffness, BOTH_ENDS);
  Solver         solver   = SolverCreate(&mesh->shape, stiffness, Multigrid(levels));
  const Progress progress = Solve(&solver, rhs, update, tolerance, max_iterations, false);

  if (!(progress.reduction <= tolerance)) Quit("No convergence in %d linear iterations", progress.iterations);
  SolverDestroy(&solver);
  MultigridDestroy(levels);
  return progress.iterations;
}

// The first update carries the prescribed displacement, which the linear solve spreads through the beam. Each solve is
// as accurate as the last update was small, which keeps the convergence quadratic. So the error that is left is about
// the square of the last update.
static void SolveByNewton(const Mesh *mesh, CeedOperator residual, CeedOperator stiffness, CeedVector displacement,
                          const Options *options) {
  CeedVector rhs = SpaceCreateVector(&mesh->shape), update = SpaceCreateVector(&mesh->shape);
  CeedScalar size = 1;

  PrescribeTwist(mesh, &mesh->shape, update);
  for (int step = 1; !(size * size <= options->tolerance); step++) {
    if (step > MAX_NEWTON_STEPS) Quit("No convergence in %d Newton steps", MAX_NEWTON_STEPS);
    CeedOperatorApply(residual, displacement, rhs, CEED_REQUEST_IMMEDIATE);
    CeedVectorScale(rhs, -1);
    const CeedInt iterations = SolveLinear(mesh, stiffness, rhs, update, fmin(size, 1e-3), options->max_iterations);

    CeedVectorAXPY(displacement, 1, update);
    CeedVectorNorm(update, CEED_NORM_MAX, &size);
    CeedVectorSetValue(update, 0);
    printf("  Newton step %d: update %.2e, after %d iterations\n", step, size, iterations);
    fflush(stdout);
  }
  CeedVectorDestroy(&rhs);
  CeedVectorDestroy(&update);
}

// In equilibrium, all that is left of the residual is the force with which the ends are held.
static double VerticalReaction(const Space *space, CeedOperator residual, CeedVector displacement) {
  CeedVector        forces = SpaceCreateVector(space);
  const CeedScalar *values;
  double            sum = 0;

  CeedOperatorApply(residual, displacement, forces, CEED_REQUEST_IMMEDIATE);
  CeedVectorGetArrayRead(forces, CEED_MEM_HOST, &values);
  for (CeedSize node = 0; node < space->num_nodes; node++) {
    if (IsOnBoundary(space, BOTH_ENDS, node)) sum += values[3 * node + 2];
  }
  CeedVectorRestoreArrayRead(forces, &values);
  CeedVectorDestroy(&forces);
  return sum;
}

int main(int argc, char **argv) {
  const char   *summary = "Twists and presses a neo-Hookean beam, by Newton's method with a derived Jacobian.";
  const Options options = ParseOptions(argc, argv, summary, 2, 5);
  Ceed          ceed    = OpenResource(&options);
  Mesh          mesh    = MeshCreate(ceed, options.size, options.degree);
  const Space  *space   = &mesh.shape;  // Displacements are vectors of the same degree as the coordinates.

  PrintProblem(&mesh, space);
  CeedVector   displacement = SpaceCreateVector(space);
  CeedOperator residual     = CreateResidual(&mesh, space), jacobian, *terms;
  CeedScalar   error;

  // The traction does not depend on the displacement, so the Jacobian has one term. Multigrid takes that.
  SumacOperatorCreateJacobian(residual, displacement, &jacobian);
  CeedOperatorCompositeGetSubList(jacobian, &terms);
  SolveByNewton(&mesh, residual, terms[0], displacement, &options);
  SumacOperatorCheckJacobian(residual, jacobian, displacement, &error);
  printf("The Jacobian agrees with differences to %.0e\n", error);
  printf("The ends carry a load of %.4f\n", VerticalReaction(space, residual, displacement));
  if (options.output) WriteVtk(options.output, &mesh, space, "displacement", displacement);

  CeedOperatorDestroy(&jacobian);
  CeedOperatorDestroy(&residual);
  CeedVectorDestroy(&displacement);
  MeshDestroy(&mesh);
  CeedDestroy(&ceed);
  return 0;
}
