#include "backends/device/fused/fusable.h"

#include "backends/device/runtime/kernel.h"

int CheckFusable(const Problem *problem, Text *objection) {
  const bool runs_qfunction = problem->qf && !ReadsAssembledQFunction(problem);
  Kernel    *user_kernel    = NULL;

  if (runs_qfunction) CEED_CALL(KernelFromUser(problem->ceed, problem->qf, &user_kernel));
  if (problem->ceed->resource->never_fuses && !problem->is_partial)
    TextAppend(objection, "the resource asks for separate kernels");
  else if (user_kernel) TextAppend(objection, "the QFunction is a kernel of the user's");
  else if (runs_qfunction && problem->qf->source.kind == SOURCE_NONE)
    TextAppend(objection, "the QFunction has no source");
  return CEED_ERROR_SUCCESS;
}
