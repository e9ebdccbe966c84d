// The iteration of preconditioned conjugate gradients.
#include "common/solver.h"

#include <ceed/sumac.h>
#include <math.h>

#include "common/system.h"

Solver SolverCreate(const Space *space, CeedOperator op, Preconditioner preconditioner) {
  return (Solver){.op             = op,
                  .preconditioner = preconditioner,
                  .residual       = SpaceCreateVector(space),
                  .correction     = SpaceCreateVector(space),
                  .direction      = SpaceCreateVector(space),
                  .product        = SpaceCreateVector(space)};
}

void SolverDestroy(Solver *solver) {
  CeedVectorDestroy(&solver->residual);
  CeedVectorDestroy(&solver->correction);
  CeedVectorDestroy(&solver->direction);
  CeedVectorDestroy(&solver->product);
}

static double Dot(CeedVector x, CeedVector y) {
  CeedScalar result;

  SumacVectorDot(x, y, &result);
  return result;
}

// Updates the correction, and returns the squared norm of the residual.
static double Precondition(const Solver *solver) {
  solver->preconditioner.apply(solver->preconditioner.data, solver->residual, solver->correction);
  return Dot(solver->residual, solver->correction);
}

Progress Solve(const Solver *solver, CeedVector rhs, CeedVector solution, double tolerance, CeedInt max_iterations,
               bool is_verbose) {
  CeedOperatorApply(solver->op, solution, solver->residual, CEED_REQUEST_IMMEDIATE);
  CeedVectorAXPBY(solver->residual, 1, -1, rhs);
  const double first_square = Precondition(solver), start = Seconds();
  double       square = first_square, last_printed = INFINITY;
  Progress     progress = {.reduction = first_square == 0 ? 0 : 1};

  CeedVectorCopy(solver->correction, solver->direction);
  while (progress.reduction > tolerance && progress.iterations < max_iterations) {
    CeedOperatorApply(solver->op, solver->direction, solver->product, CEED_REQUEST_IMMEDIATE);
    const double curvature = Dot(solver->direction, solver->product), step = square / curvature;

    CeedVectorAXPY(solution, step, solver->direction);
    CeedVectorAXPY(solver->residual, -step, solver->product);
    square = Precondition(solver);
    // Making the new direction conjugate to the last one explicitly allows a preconditioner that varies.
    CeedVectorAXPBY(solver->direction, 1, -Dot(solver->correction, solver->product) / curvature, solver->correction);

    progress = (Progress){progress.iterations + 1, sqrt(fabs(square / first_square)), Seconds() - start};
    if (is_verbose && (progress.reduction < last_printed / 10 || progress.reduction <= tolerance)) {
      printf("  iteration %5d: residual %.2e\n", progress.iterations, progress.reduction);
      fflush(stdout);
      last_printed = progress.reduction;
    }
  }
  return progress;
}

// A device runs behind the host, so the dot product is there to wait for it.
static double SecondsPerApply(const Solver *solver) {
  enum { NUM_APPLIES = 20 };
  const double start = Seconds();

  for (int i = 0; i < NUM_APPLIES; i++)
    CeedOperatorApply(solver->op, solver->residual, solver->product, CEED_REQUEST_IMMEDIATE);
  Dot(solver->product, solver->product);
  return (Seconds() - start) / NUM_APPLIES;
}

void SolveAndReport(const Solver *solver, CeedVector rhs, CeedVector solution, const Options *options) {
  const Progress progress = Solve(solver, rhs, solution, options->tolerance, options->max_iterations, true);
  CeedSize       length;

  if (!(progress.reduction <= options->tolerance)) {
    Quit("No convergence: the residual is %.2e after %d iterations", progress.reduction, progress.iterations);
  }
  CeedVectorGetLength(solution, &length);
  printf("Converged in %d iterations and %.3g s\n", progress.iterations, progress.seconds);
  printf("Throughput: %.1f million unknowns per second in the operator\n",
         1e-6 * (double)length / SecondsPerApply(solver));
}

CeedVector CreateInverseDiagonal(const Space *space, CeedOperator op, Boundary boundary) {
  CeedVector  inverse = SpaceCreateVector(space), is_free = SpaceCreateVector(space);
  CeedScalar *flags;

  CeedVectorGetArrayWrite(is_free, CEED_MEM_HOST, &flags);
  for (CeedSize i = 0; i < space->length; i++) flags[i] = !IsOnBoundary(space, boundary, i / space->num_comp);
  CeedVectorRestoreArray(is_free, &flags);
  CeedOperatorLinearAssembleDiagonal(op, inverse, CEED_REQUEST_IMMEDIATE);
  CeedVectorReciprocal(inverse);
  CeedVectorPointwiseMult(inverse, inverse, is_free);
  CeedVectorDestroy(&is_free);
  return inverse;
}

static void ApplyJacobi(void *inverse_diagonal, CeedVector residual, CeedVector correction) {
  CeedVectorPointwiseMult(correction, inverse_diagonal, residual);
}

Preconditioner Jacobi(CeedVector inverse_diagonal) { return (Preconditioner){ApplyJacobi, inverse_diagonal}; }
