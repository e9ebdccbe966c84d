// Sets up the levels of the p-multigrid preconditioner, and applies its cycle.
#include "common/multigrid.h"

#include <math.h>
#include <stdlib.h>

#include "common/system.h"

struct Level {
  CeedOperator op;
  CeedVector   inverse_diagonal;
  Solver       solver;  // Only on the coarsest level, which has none of what follows.

  Level       *coarser;
  CeedOperator prolongation, restriction;
  CeedVector   coarse_rhs, coarse_solution;
  CeedVector   residual, update, work;
  CeedInt      num_smoothing_steps;
  double       eigenvalue_bound;  // For the operator scaled by its inverse diagonal.
};

// Power iteration, which approaches the largest eigenvalue from below.
static double BoundEigenvalues(const Level *level, CeedSize length) {
  CeedScalar *values, norm = 1;

  CeedVectorGetArrayWrite(level->update, CEED_MEM_HOST, &values);
  for (CeedSize i = 0; i < length; i++) values[i] = sin((double)i * (double)i);  // Noise.
  CeedVectorRestoreArray(level->update, &values);
  for (int i = 0; i < 20; i++) {
    CeedVectorScale(level->update, 1 / norm);
    CeedOperatorApply(level->op, level->update, level->work, CEED_REQUEST_IMMEDIATE);
    CeedVectorPointwiseMult(level->update, level->inverse_diagonal, level->work);
    CeedVectorNorm(level->update, CEED_NORM_2, &norm);
  }
  return 1.15 * norm;
}

static void AddCoarserLevels(Level *level, const Mesh *mesh, const Space *space, Boundary boundary) {
  Space        coarse       = SpaceCreate(mesh, (space->degree + 1) / 2, space->num_comp);
  CeedVector   multiplicity = SpaceCreateVector(space);
  CeedOperator coarse_op;

  CeedVectorSetValue(multiplicity, 1);  // The number of processes that share each unknown.
  CeedOperatorMultigridLevelCreate(level->op, multiplicity, coarse.restriction, coarse.basis, &coarse_op,
                                   &level->prolongation, &level->restriction);
  level->coarser         = MultigridCreate(mesh, &coarse, coarse_op, boundary);
  level->coarse_rhs      = SpaceCreateVector(&coarse);
  level->coarse_solution = SpaceCreateVector(&coarse);
  CeedOperatorDestroy(&coarse_op);
  CeedVectorDestroy(&multiplicity);
  SpaceDestroy(&coarse);
}

Level *MultigridCreate(const Mesh *mesh, const Space *space, CeedOperator op, Boundary boundary) {
  Level *level = Allocate(1, sizeof *level);

  CeedOperatorReferenceCopy(op, &level->op);
  level->inverse_diagonal = CreateInverseDiagonal(space, op, boundary);
  if (space->degree == 1) {
    level->solver = SolverCreate(space, op, Jacobi(level->inverse_diagonal));
    return level;
  }
  level->residual = SpaceCreateVector(space);
  level->update   = SpaceCreateVector(space);
  level->work     = SpaceCreateVector(space);
  // Nodes crowd towards an element's faces as the degree grows, which weakens each step of the smoother.
  level->num_smoothing_steps = 1 + space->degree;
  level->eigenvalue_bound    = BoundEigenvalues(level, space->length);
  AddCoarserLevels(level, mesh, space, boundary);
  return level;
}

void MultigridDestroy(Level *level) {
  if (!level) return;
  MultigridDestroy(level->coarser);
  SolverDestroy(&level->solver);
  CeedOperatorDestroy(&level->op);
  CeedOperatorDestroy(&level->prolongation);
  CeedOperatorDestroy(&level->restriction);
  CeedVectorDestroy(&level->inverse_diagonal);
  CeedVectorDestroy(&level->coarse_rhs);
  CeedVectorDestroy(&level->coarse_solution);
  CeedVectorDestroy(&level->residual);
  CeedVectorDestroy(&level->update);
  CeedVectorDestroy(&level->work);
  free(level);
}

// Brings the residual into line with the latest update of the solution.
static void UpdateResidual(const Level *level) {
  CeedOperatorApply(level->op, level->update, level->work, CEED_REQUEST_IMMEDIATE);
  CeedVectorAXPY(level->residual, -1, level->work);
}

// Iterates with Chebyshev polynomials of the fourth kind, which need no lower bound on the eigenvalues.
// The residual does not yet reflect the last update on return.
static void Smooth(const Level *level, CeedVector solution) {
  for (CeedInt i = 0; i < level->num_smoothing_steps; i++) {
    const double gain = (8. * i + 4) / (2 * i + 3) / level->eigenvalue_bound, momentum = (2. * i - 1) / (2 * i + 3);

    if (i > 0) UpdateResidual(level);
    CeedVectorPointwiseMult(level->work, level->inverse_diagonal, level->residual);
    CeedVectorAXPBY(level->update, gain, i > 0 ? momentum : 0, level->work);
    CeedVectorAXPY(solution, 1, level->update);
  }
}

// Fixed nodes lie on whole faces, so the transfers never mix them with free ones and need no mask.
static void Cycle(void *data, CeedVector rhs, CeedVector solution) {
  const Level *level = data;

  CeedVectorSetValue(solution, 0);
  if (!level->coarser) {
    Solve(&level->solver, rhs, solution, 1e-3, 10000, false);
    return;
  }
  CeedVectorCopy(rhs, level->residual);
  Smooth(level, solution);
  UpdateResidual(level);

  CeedOperatorApply(level->restriction, level->residual, level->coarse_rhs, CEED_REQUEST_IMMEDIATE);
  Cycle(level->coarser, level->coarse_rhs, level->coarse_solution);
  CeedOperatorApply(level->prolongation, level->coarse_solution, level->update, CEED_REQUEST_IMMEDIATE);
  CeedVectorAXPY(solution, 1, level->update);
  UpdateResidual(level);

  Smooth(level, solution);
}

Preconditioner Multigrid(Level *finest) { return (Preconditioner){Cycle, finest}; }
