// Preconditioned conjugate gradients. Vectors stay where the backend computes; only dot products reach the host.
//
// Boundary values are imposed by the preconditioner alone. Its result is zero at the fixed unknowns, so the solver
// never changes them, and never looks at their residuals.
#pragma once

#include "common/mesh.h"
#include "common/options.h"

// Sets `correction` to roughly the operator's inverse times `residual`. It need not be exactly linear.
typedef struct {
  void (*apply)(void *data, CeedVector residual, CeedVector correction);
  void *data;
} Preconditioner;

typedef struct {
  CeedOperator   op;  // Borrowed.
  Preconditioner preconditioner;
  CeedVector     residual, correction, direction, product;
} Solver;

typedef struct {
  CeedInt iterations;
  double  reduction;  // The residual's reduction, in the preconditioner's norm.
  double  seconds;
} Progress;

Solver SolverCreate(const Space *space, CeedOperator op, Preconditioner preconditioner);
void   SolverDestroy(Solver *solver);

// Improves `solution`, which holds the boundary values and a first guess.
Progress Solve(const Solver *solver, CeedVector rhs, CeedVector solution, double tolerance, CeedInt max_iterations,
               bool is_verbose);

// The same, printing the residual as it goes and the speed at the end. It quits if the solver does not converge.
void SolveAndReport(const Solver *solver, CeedVector rhs, CeedVector solution, const Options *options);

// The inverse of the operator's diagonal, with zeros on the boundary.
CeedVector CreateInverseDiagonal(const Space *space, CeedOperator op, Boundary boundary);

Preconditioner Jacobi(CeedVector inverse_diagonal);
