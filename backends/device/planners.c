#include "backends/device/planners.h"

const Planner *const device_apply_planners[] = {
    &fused_tensor_planner,
    &fused_dense_planner,
    &staged_planner,
    NULL,
};

const Planner *const device_jacobian_planners[]    = {&staged_assembly_planner, NULL};
const Planner *const device_diagonal_planners[]    = {&fused_assembly_planner, &staged_assembly_planner, NULL};
const Planner *const device_point_block_planners[] = {&fused_assembly_planner, &staged_assembly_planner, NULL};
const Planner *const device_matrix_planners[]      = {&fused_assembly_planner, &staged_assembly_planner, NULL};

int CheckFusable(const Problem *problem, Text *objection) {
  const bool runs_qfunction = !ReadsJacobian(problem);
  Kernel    *user_kernel    = NULL;

  if (runs_qfunction) CEED_CALL(KernelFromUser(problem->ceed, problem->qf, &user_kernel));
  if (problem->ceed->resource->never_fuses) TextAppend(objection, "the resource asks for separate kernels");
  else if (user_kernel) TextAppend(objection, "the QFunction is a kernel of the user's");
  else if (runs_qfunction && problem->qf->source.kind == SOURCE_NONE)
    TextAppend(objection, "the QFunction has no source");
  return CEED_ERROR_SUCCESS;
}
