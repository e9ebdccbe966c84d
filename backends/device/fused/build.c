#include "backends/device/fused/build.h"

static int BuildKernel(FusedPlan *plan, const FusedShape *shape, Text *objection) {
  const Problem *problem = plan->plan.problem;
  Text           source  = {0};
  int            err     = EmitFusedSource(plan, shape, &source);

  if (!err) err = KernelBuild(problem->ceed, problem->qf, &source, shape->kernel_name, &plan->kernel, objection);
  TextFree(&source);
  return err;
}

int FusedCompile(FusedPlan *plan, const FusedShape *shape, Text *objection) {
  if (!SignatureFits(&plan->signature)) {
    TextAppend(objection, "the kernel would take %d arguments, of at most %d", plan->signature.count,
               MAX_KERNEL_ARGUMENTS);
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(BuildKernel(plan, shape, objection));
  // The launch configuration knew only the QFunction's sizes. If the kernel spills, it trades occupancy for registers.
  while (plan->kernel &&
         KernelAttributesOf(plan->kernel)->spilled_bytes > (size_t)FusedTuningOf(plan)->fused.max_spilled_bytes &&
         plan->config.blocks_per_sm > 1) {
    const int num_registers = KernelAttributesOf(plan->kernel)->num_registers;

    if (num_registers + REGISTER_GRANULE > FusedLimits(plan)->max_thread_registers) break;
    plan->config.blocks_per_sm /= 2;
    CEED_CALL(BuildKernel(plan, shape, objection));
    if (plan->kernel && KernelAttributesOf(plan->kernel)->num_registers == num_registers) break;
  }
  return plan->kernel ? FusedFinish(plan, objection) : CEED_ERROR_SUCCESS;
}
