#include "backends/cpu/standalone/workspace.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cpu/cpu.h"
#include "core/attachment.h"

static void DestroyBasisWorkspace(Attachment *attachment) {
  BasisWorkspace *workspace = (BasisWorkspace *)attachment;

  for (int p = 0; p < workspace->num_programs; p++) {
    ProgramClear(workspace->programs[p]);
    free(workspace->programs[p]);
  }
  free(workspace->programs);
  free(workspace->scratch);
  free(workspace);
}

static bool TryToTake(BasisWorkspace *workspace) {
  return !atomic_load_explicit(&workspace->is_busy, memory_order_relaxed) &&
         !atomic_exchange_explicit(&workspace->is_busy, true, memory_order_acquire);
}

int BasisWorkspaceTake(const BasisApplication *application, BasisWorkspace **workspace) {
  CeedBasis       basis = application->basis;
  BasisWorkspace *found = AttachmentFirst(basis, DestroyBasisWorkspace);

  while (found && !TryToTake(found)) found = AttachmentNext(&found->attachment);
  if (!found) {
    CEED_CALL(CEED_NEW(CeedOf(basis), 1, &found));
    atomic_init(&found->is_busy, true);
    found->problem       = (Problem){CeedOf(basis), .num_points = basis->num_points};
    found->batch.kernels = CpuOf(CeedOf(basis))->kernels;
    AttachmentPublish(basis, &found->attachment, DestroyBasisWorkspace);
  }
  found->application = application;
  *workspace         = found;
  return CEED_ERROR_SUCCESS;
}

// A program starts with the matrices of the one before it, so all share one copy. Programs that failed stay in the list
// for that reason.
int BasisWorkspaceAddProgram(BasisWorkspace *workspace, size_t bytes, CeedInt width, Program **program) {
  const Problem *problem    = &workspace->problem;
  const Cpu     *cpu        = CpuOf(problem->ceed);
  const int      count      = workspace->num_programs;
  const CeedSize row_length = (CeedSize)problem->num_points * width;

  CEED_CALL(CEED_RESIZE(problem->ceed, count + 1, &workspace->programs));
  CEED_CALL(AllocateZeroed(problem->ceed, 1, bytes, program));
  **program = (Program){problem, cpu->kernels, &cpu->tuning, width, .num_planes = 1, .row_length = row_length};
  if (count) (*program)->matrices = workspace->programs[count - 1]->matrices;
  workspace->programs[workspace->num_programs++] = *program;
  return CEED_ERROR_SUCCESS;
}

int BasisWorkspaceReserve(BasisWorkspace *workspace, CeedSize size) {
  CeedScalar *scratch;

  if (size <= workspace->scratch_size) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW_ALIGNED(workspace->problem.ceed, size, &scratch));
  free(workspace->scratch);
  workspace->scratch = workspace->batch.scratch = memset(scratch, 0, size * sizeof *scratch);
  workspace->scratch_size                       = size;
  workspace->batch.cursor                       = IdleCursor(scratch);
  return CEED_ERROR_SUCCESS;
}
