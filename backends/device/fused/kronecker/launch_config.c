#include "backends/device/fused/kronecker/launch_config.h"

#include "backends/device/fused/build.h"

static const KroneckerTuning *TuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->kronecker; }

// The most shared memory for a block, given that the kernel's tables index it with 16 bits.
static size_t MaxBytes(const FusedPlan *plan) {
  return SizeMin((CeedSize)FusedLimits(plan)->max_block_shared_bytes, UINT16_MAX * sizeof(CeedScalar));
}

static size_t BatchBytes(FusedPlan *plan, BlockLayout *layout, CeedSize batch_size) {
  plan->config.batch_size = (int)batch_size;
  BlockLayoutPack(layout, plan);
  return BlockLayoutBytes(layout, plan);
}

static CeedSize NumContractedValues(const FieldList *list) {
  CeedSize count = 0;

  for (int i = 0; i < list->num_with_basis; i++) count += EvaluationSize(&list->evaluations[i]);
  return count;
}

// The registers of a thread that takes `length` points through the QFunction together.
static CeedSize CountRegisters(const FusedPlan *plan, int length) {
  const TensorTuning *model = &FusedTuningOf(plan)->tensor;
  const CeedSize      in = NumContractedValues(plan->in), out = NumContractedValues(plan->out);
  const CeedSize      direct = plan->in->size - in + plan->out->size - out;

  return model->point_base_registers +
         SCALAR_REGISTERS * (model->stored_value_copies * direct + length * SizeMax(in, out));
}

static void SetColumns(FusedPlan *plan, BlockLayout *layout, bool has_columns) {
  layout->num_stages         = has_columns ? 2 : layout->num_axes;
  plan->config.column_length = has_columns ? layout->Q[2] : 1;
}

// Columns spare a pass through shared memory, and need less of it, so they also serve where it is short.
static void ChooseColumns(FusedPlan *plan, BlockLayout *layout) {
  SetColumns(plan, layout, false);
  if (layout->num_axes < 3 || layout->Q[2] == 1) return;
  const CeedSize registers = CountRegisters(plan, layout->Q[2]);

  if (BatchBytes(plan, layout, 1) > MaxBytes(plan)) SetColumns(plan, layout, registers <= FusedTuningOf(plan)->tensor.max_spilling_registers);
  else SetColumns(plan, layout, FusedChoose(plan, CHOICE_COLUMNS, registers <= TuningOf(plan)->max_column_registers));
}

void ChooseKroneckerConfig(FusedPlan *plan, BlockLayout *layout, Text *objection) {
  const KroneckerTuning *tuning = TuningOf(plan);
  LaunchConfig          *config = &plan->config;

  ChooseColumns(plan, layout);
  const size_t elem_bytes = BatchBytes(plan, layout, 1);

  if (elem_bytes > MaxBytes(plan)) {
    TextAppend(objection, "an element needs %zu bytes of shared memory, and a block has %zu", elem_bytes,
               MaxBytes(plan));
    return;
  }
  const int      num_lines = layout->Q[0] * (layout->num_axes == 3 ? layout->Q[1] : 1);
  const int      threads_per_line = config->column_length == 1 && layout->num_axes == 3 ? 2 : 1;
  const CeedSize room = SizeMin((CeedSize)MaxBytes(plan), (CeedSize)FusedSharedBytesEach(plan, tuning->min_blocks_per_sm));

  config->batch_size = (int)SizeMax(SizeMin(tuning->block_threads / threads_per_line / num_lines, room / (CeedSize)elem_bytes), 1);
  config->num_threads = FusedBlockSize(plan, (CeedSize)config->batch_size * num_lines * threads_per_line);
  config->prefetches = true;
  FusedScheduleBlock(plan, (CeedSize)(MaxBytes(plan) / elem_bytes));
  FusedScheduleLoads(plan);
  config->blocks_per_sm = FusedBlocksPerSm(plan, config->num_threads, BatchBytes(plan, layout, config->batch_size),
     FusedChoose(plan, CHOICE_REGISTERS, CountRegisters(plan, config->column_length)));
  // Padding must not lower the occupancy.
  BlockLayoutPad(layout, plan,
                 SizeMin((CeedSize)MaxBytes(plan), (CeedSize)FusedSharedBytesEach(plan, config->blocks_per_sm)));
  config->shared_bytes = BlockLayoutBytes(layout, plan);
}
