#include "backends/device/fused/build.h"

#include "backends/device/fused/context_sizes.h"
#include "backends/device/fused/point_data.h"
#include "core/analysis/index_map.h"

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

void FusedScheduleBlock(FusedPlan *plan, CeedSize max_batch_size) {
  LaunchConfig  *config      = &plan->config;
  const CeedSize num_columns = plan->plan.problem->num_points / config->column_length;
  const int      threads     = FusedChoose(plan, CHOICE_THREADS, config->num_threads),
            rounds           = FusedChoose(plan, CHOICE_ROUNDS, FusedNumRounds(plan));

  if (threads == config->num_threads && rounds == FusedNumRounds(plan)) return;
  config->batch_size  = (int)SizeMax(SizeMin((CeedSize)threads * rounds / num_columns, max_batch_size), 1);
  config->num_threads = FusedBlockSize(plan, SizeMin(DivideUp(config->batch_size * num_columns, rounds), threads));
}

double FusedRoundRegisters(const FusedPlan *plan) {
  return FusedStoredValues(plan) * SCALAR_REGISTERS * plan->config.column_length;
}

double FusedEarlyRegisters(const FusedPlan *plan) { return FusedNumRounds(plan) * FusedRoundRegisters(plan); }

void FusedScheduleLoads(FusedPlan *plan) {
  LaunchConfig *config    = &plan->config;
  const bool    has_nodes = plan->in->num_with_basis, has_data = plan->in->num_evaluations > plan->in->num_with_basis;

  config->prefetches  = has_data && FusedChoose(plan, CHOICE_PREFETCH, config->prefetches);
  config->reads_early = has_data && has_nodes && !config->constants_start && plan->out->num_with_basis &&
                        FusedEarlyRegisters(plan) < FusedLimits(plan)->max_thread_registers &&
                        FusedChoose(plan, CHOICE_EARLY, config->reads_early);
  config->looks_ahead = has_nodes && RestrictionHasOffsets(plan->in->evaluations->rstr) &&
                        FusedChoose(plan, CHOICE_LOOKAHEAD, config->looks_ahead);
  config->prefetches_input = has_nodes && FusedChoose(plan, CHOICE_INPUT, config->prefetches_input);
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
