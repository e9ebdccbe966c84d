// The callbacks of a PETSc shell matrix that applies a Sumac operator.
#include "petsc/shell.h"

#include "petsc/bridge.h"

static PetscErrorCode SumOverRanks(const Shell *shell, Vec global) {
  PetscFunctionBeginUser;
  PetscCall(VecZeroEntries(global));
  PetscCall(DMLocalToGlobal(shell->dm, shell->local_out, ADD_VALUES, global));
  PetscFunctionReturn(0);
}

PetscErrorCode ShellApplyLocal(const Shell *shell, Vec local, Vec global) {
  PetscFunctionBeginUser;
  PetscCall(Lend(local, shell->in));
  PetscCall(Lend(shell->local_out, shell->out));
  CeedOperatorApply(shell->op, shell->in, shell->out, CEED_REQUEST_IMMEDIATE);
  PetscCall(TakeBack(shell->local_out, shell->out));
  PetscCall(TakeBack(local, shell->in));
  PetscCall(SumOverRanks(shell, global));
  PetscFunctionReturn(0);
}

static PetscErrorCode Multiply(Mat matrix, Vec x, Vec y) {
  Shell *shell;

  PetscFunctionBeginUser;
  PetscCall(MatShellGetContext(matrix, &shell));
  PetscCall(DMGlobalToLocal(shell->dm, x, INSERT_VALUES, shell->local_in));  // The fixed nodes keep their zeros.
  PetscCall(ShellApplyLocal(shell, shell->local_in, y));
  PetscFunctionReturn(0);
}

static PetscErrorCode GetDiagonal(Mat matrix, Vec diagonal) {
  Shell *shell;

  PetscFunctionBeginUser;
  PetscCall(MatShellGetContext(matrix, &shell));
  PetscCall(Lend(shell->local_out, shell->out));
  CeedOperatorLinearAssembleDiagonal(shell->op, shell->out, CEED_REQUEST_IMMEDIATE);
  PetscCall(TakeBack(shell->local_out, shell->out));
  PetscCall(SumOverRanks(shell, diagonal));
  PetscFunctionReturn(0);
}

PetscErrorCode ShellCreate(DM dm, Ceed ceed, CeedOperator op, Shell *shell) {
  PetscInt num_nodes;

  PetscFunctionBeginUser;
  *shell = (Shell){.dm = dm, .op = op};
  PetscCall(DMCreateLocalVector(dm, &shell->local_in));
  PetscCall(DMCreateLocalVector(dm, &shell->local_out));
  PetscCall(VecGetSize(shell->local_in, &num_nodes));
  CeedVectorCreate(ceed, num_nodes, &shell->in);
  CeedVectorCreate(ceed, num_nodes, &shell->out);

  PetscCall(DMSetMatType(dm, MATSHELL));
  PetscCall(DMCreateMatrix(dm, &shell->matrix));
  PetscCall(MatSetUp(shell->matrix));
  PetscCall(MatShellSetContext(shell->matrix, shell));
  PetscCall(MatShellSetOperation(shell->matrix, MATOP_MULT, (void (*)(void))Multiply));
  PetscCall(MatShellSetOperation(shell->matrix, MATOP_GET_DIAGONAL, (void (*)(void))GetDiagonal));
  PetscFunctionReturn(0);
}

PetscErrorCode ShellDestroy(Shell *shell) {
  PetscFunctionBeginUser;
  PetscCall(MatDestroy(&shell->matrix));
  PetscCall(VecDestroy(&shell->local_in));
  PetscCall(VecDestroy(&shell->local_out));
  CeedVectorDestroy(&shell->in);
  CeedVectorDestroy(&shell->out);
  PetscFunctionReturn(0);
}
