// One rank's operator as its part of a parallel PETSc matrix, which can multiply and give its diagonal.
#pragma once

#include <ceed.h>
#include <petscdm.h>

typedef struct {
  DM           dm;  // `dm` and `op` are borrowed.
  CeedOperator op;
  Vec          local_in, local_out;
  CeedVector   in, out;  // Both vectors borrow the arrays of the local vectors.
  Mat          matrix;
} Shell;

// The matrix refers to `shell`, which must stay where it is.
PetscErrorCode ShellCreate(DM dm, Ceed ceed, CeedOperator op, Shell *shell);
PetscErrorCode ShellDestroy(Shell *shell);

// Sets `global` to the sum over the ranks of the operator times `local`, whose boundary values count too.
PetscErrorCode ShellApplyLocal(const Shell *shell, Vec local, Vec global);
