#include "backends/device/fused/dense/plan.h"

#include <math.h>

#include "backends/device/fused/build.h"
#include "backends/device/fused/dense/products.h"
#include "backends/device/fused/point_data.h"

static const DenseTuning *TuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->dense; }

static const FusedShape shape = {.kernel_name     = "FusedDense",
                                 .emit_include    = EmitDenseInclude,
                                 .emit_evaluation = EmitProductEvaluation,
                                 .emit_stages     = EmitProducts,
                                 .has_mix_nodes   = true};

static int BatchSize(const FusedPlan *plan, size_t elem_bytes) {
  const DenseTuning *tuning = TuningOf(plan);
  int                row    = 0;

  if (FusedIsStreamed(plan)) return (int)DivideUp(tuning->block_threads, plan->plan.problem->num_points);
  if (!elem_bytes) return (int)DivideUp(tuning->basis_free_block_points, plan->plan.problem->num_points);
  while (elem_bytes > tuning->batches[row].max_elem_bytes) row++;
  if (FusedNumConstants(plan) > FusedStoredValues(plan) && elem_bytes <= tuning->max_packed_elem_bytes) row = 0;
  return tuning->batches[row].size;
}

static int WantedRegisters(const FusedPlan *plan) {
  const double qfunction = TuningOf(plan)->value_copies * SCALAR_REGISTERS * ((double)plan->in->size + plan->out->size);

  return (int)fmin(fmax(TuningOf(plan)->product_registers, qfunction), INT32_MAX);
}

static void ChooseBatch(FusedPlan *plan, size_t elem_bytes) {
  const size_t constant_bytes = plan->in->num_with_basis ? FusedNumConstants(plan) * sizeof(CeedScalar) : 0,
               max_bytes      = FusedLimits(plan)->max_block_shared_bytes;
  LaunchConfig *config        = &plan->config;

  config->batch_size = FusedChoose(plan, CHOICE_BATCH, BatchSize(plan, elem_bytes));
  while (config->batch_size > 1 && config->batch_size * elem_bytes > max_bytes) config->batch_size /= 2;
  if (elem_bytes) config->batch_size = FusedFillDevice(plan, config->batch_size, TILE_COLUMNS);
  config->shared_bytes = config->batch_size * elem_bytes;
  if (!constant_bytes || config->shared_bytes + config->batch_size * constant_bytes > max_bytes) return;
  config->constants_start = (int)(config->shared_bytes / sizeof(CeedScalar));
  config->shared_bytes += config->batch_size * constant_bytes;
}

static void ChooseConfig(FusedPlan *plan, Text *objection) {
  const DenseTuning *tuning     = TuningOf(plan);
  const size_t       elem_bytes = ProductsElemStride(plan) * sizeof(CeedScalar),
               max_bytes        = FusedLimits(plan)->max_block_shared_bytes;
  LaunchConfig *config          = &plan->config;

  if (!FusedElementFits(elem_bytes, max_bytes, objection)) return;
  ChooseBatch(plan, elem_bytes);
  const bool is_crowded = config->batch_size * elem_bytes > FusedSharedBytesEach(plan, tuning->min_blocks_per_sm);

  config->column_length = 1;
  config->num_threads   = FusedBlockSize(
        plan, FusedChoose(plan, CHOICE_THREADS, is_crowded ? tuning->crowded_block_threads : tuning->block_threads));
  config->blocks_per_sm =
      FusedBlocksPerSm(plan, config->num_threads, config->shared_bytes, DenseRegisters(plan, WantedRegisters(plan)));
  config->prefetches  = elem_bytes > tuning->min_prefetch_elem_bytes && elem_bytes <= tuning->max_prefetch_elem_bytes;
  config->reads_early = FusedEarlyRegisters(plan) <= tuning->max_early_registers;
  config->looks_ahead = true;
  FusedScheduleLoads(plan);
}

static int Create(Plan *base, Text *objection) {
  FusedPlan *plan = (FusedPlan *)base;

  CEED_CALL(DenseBegin(plan, objection));
  if (!HasDeclined(objection)) CheckProducts(plan, objection);
  if (!HasDeclined(objection)) ChooseConfig(plan, objection);
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  CEED_CALL(AddProducts(plan));
  CEED_CALL(FusedDeclare(plan, objection));
  return HasDeclined(objection) ? CEED_ERROR_SUCCESS : FusedCompile(plan, &shape, objection);
}

const Planner fused_dense_planner = {"fused dense", sizeof(DensePlan), Create, FusedRun, DenseDescribe, DenseClear};
