#include "backends/device/fused/build.h"

#include "backends/device/fused/context_sizes.h"

static int BuildKernel(FusedPlan *plan, const FusedShape *shape, Text *objection) {
  const Problem *problem = plan->plan.problem;
  Text           source  = {0};
  int            err     = EmitFusedSource(plan, shape, &source);

  if (!err) err = KernelBuild(problem->ceed, problem->qf, &source, shape->kernel_name, &plan->kernel, objection);
  TextFree(&source);
  return err;
}

// Whether the kernel spills too much, and a lower occupancy would give it more registers.
static bool NeedsRegisters(const FusedPlan *plan) {
  const FusedTuning      *tuning     = &FusedTuningOf(plan)->fused;
  const KernelAttributes *attributes = KernelAttributesOf(plan->kernel);
  const CeedSize          num_values = (CeedSize)plan->in->size + plan->out->size;

  return (CeedSize)attributes->spilled_bytes >
             SizeMax(tuning->max_spilled_bytes, tuning->spilled_bytes_per_value * num_values) &&
         attributes->num_registers + REGISTER_GRANULE <= FusedLimits(plan)->max_thread_registers;
}

int FusedFillDevice(const FusedPlan *plan, int batch_size, int min_batch_size) {
  const Problem *problem = plan->plan.problem;

  while (!problem->is_partial && batch_size > min_batch_size &&
         DivideUp(problem->num_elem, batch_size) < FusedLimits(plan)->num_multiprocessors)
    batch_size = (int)SizeMax(batch_size / FusedTuningOf(plan)->fused.batch_step, min_batch_size);
  return batch_size;
}

int FusedCompile(FusedPlan *plan, const FusedShape *shape, Text *objection) {
  if (!SignatureFits(&plan->signature)) {
    TextAppend(objection, "the kernel would take %d arguments, of at most %d", plan->signature.count,
               MAX_KERNEL_ARGUMENTS);
    return CEED_ERROR_SUCCESS;
  }
  if (!shape->emit_body) plan->num_context_sizes = CountContextSizes(plan);
  CEED_CALL(BuildKernel(plan, shape, objection));
  if (MayChangeContextSizes(plan)) {
    plan->num_context_sizes = 0;
    CEED_CALL(BuildKernel(plan, shape, objection));
  }
  // The launch configuration knew only the QFunction's sizes. If the kernel spills, it trades occupancy for registers.
  while (plan->kernel && plan->config.blocks_per_sm > 1 && NeedsRegisters(plan)) {
    const int num_registers = KernelAttributesOf(plan->kernel)->num_registers;

    plan->config.blocks_per_sm /= 2;
    CEED_CALL(BuildKernel(plan, shape, objection));
    if (plan->kernel && KernelAttributesOf(plan->kernel)->num_registers == num_registers) break;
  }
  return plan->kernel ? FusedFinish(plan, objection) : CEED_ERROR_SUCCESS;
}
