#include "backends/device/fused/kronecker/launch_config.h"

#include "backends/device/fused/build.h"
#include "backends/device/fused/dense/products.h"

static const KroneckerTuning *TuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->kronecker; }

static size_t BatchBytes(FusedPlan *plan, BlockLayout *layout, CeedSize batch_size) {
  plan->config.batch_size = (int)batch_size;
  BlockLayoutPack(layout, plan);
  return BlockLayoutBytes(layout, plan);
}

static int WantedRegisters(const FusedPlan *plan) {
  const TensorTuning *model    = &FusedTuningOf(plan)->tensor;
  CeedSize            sides[2] = {0};

  for (int i = 0; i < FusedNumContracted(plan); i++)
    sides[i < plan->in->num_with_basis] += EvaluationSize(FusedContracted(plan, i));
  const CeedSize direct = plan->in->size + plan->out->size - sides[0] - sides[1];

  return (int)(model->point_base_registers +
               SCALAR_REGISTERS * (model->stored_value_copies * direct + SizeMax(sides[0], sides[1])));
}

void ChooseKroneckerConfig(FusedPlan *plan, BlockLayout *layout, Text *objection) {
  const KroneckerTuning *tuning = TuningOf(plan);
  LaunchConfig          *config = &plan->config;

  config->column_length   = 1;
  const size_t elem_bytes = BatchBytes(plan, layout, 1);

  if (!FusedElementFits(elem_bytes, FusedMaxIndexedBytes(plan), objection)) return;
  const int      num_lines        = layout->Q[0] * (layout->num_axes == 3 ? layout->Q[1] : 1);
  const int      threads_per_line = layout->num_axes == 3 ? 2 : 1;
  const CeedSize room             = FusedIndexedBytesEach(plan, tuning->min_blocks_per_sm);

  config->batch_size =
      (int)SizeMax(SizeMin(tuning->block_threads / threads_per_line / num_lines, room / (CeedSize)elem_bytes), 1);
  config->num_threads = FusedBlockSize(plan, (CeedSize)config->batch_size * num_lines * threads_per_line);
  config->prefetches = config->looks_ahead = true;
  FusedScheduleBlock(plan, (CeedSize)(FusedMaxIndexedBytes(plan) / elem_bytes));
  config->reads_early = FusedEarlyRegisters(plan) <= tuning->max_early_registers;
  FusedScheduleLoads(plan);
  config->blocks_per_sm = FusedBlocksPerSm(plan, config->num_threads, BatchBytes(plan, layout, config->batch_size),
                                           DenseRegisters(plan, WantedRegisters(plan)));
  // Padding must not lower the occupancy.
  BlockLayoutPad(layout, plan, FusedIndexedBytesEach(plan, config->blocks_per_sm));
  config->shared_bytes = BlockLayoutBytes(layout, plan);
}
