#include "backends/device/fused/tensor/loads.h"

#include "backends/device/fused/build.h"
#include "backends/device/fused/point_data.h"

// The registers that hold the point data of a thread's later rounds, if it is read early.
static double LaterRoundRegisters(const FusedPlan *plan) {
  return (FusedNumRounds(plan) - 1) * FusedRoundRegisters(plan);
}

static bool ReadsEarly(const FusedPlan *plan, const SharedLayout *layout, PointSizes sizes) {
  const TensorTuning *tuning = TensorTuningOf(plan);

  if (!sizes.stored || sizes.late || FusedHasExceptions(plan)) return false;
  if (!HasColumns(layout))
    return (layout->dim < 3 || !HasHeavyLines(sizes)) && LaterRoundRegisters(plan) <= tuning->max_early_registers;
  if (!sizes.has_derivative) return layout->Q <= tuning->max_early_light_column || 2 * sizes.direct <= sizes.contracted;
  if (!IsBoundByData(tuning, sizes)) return true;
  return IsZFirst(layout) && UnhinderedRegisters(tuning, sizes, layout->Q) <= tuning->ample_registers;
}

void ChooseLoads(FusedPlan *plan, const SharedLayout *layout, PointSizes sizes) {
  const TensorTuning *tuning = TensorTuningOf(plan);
  LaunchConfig       *config = &plan->config;

  config->reads_early = ReadsEarly(plan, layout, sizes);
  config->prefetches &= !config->reads_early;
  config->looks_ahead      = config->column_length <= tuning->max_lookahead_column;
  config->prefetches_input = HasHeavyLines(sizes) && !IsBoundByData(tuning, sizes);
  config->has_bank_tables  = FusedChoose(
       plan, CHOICE_BANK, (layout->shares_z || config->prefetches_input) && layout->Q >= tuning->min_bank_line);
  FusedScheduleLoads(plan);
}

int EarlyRegisters(const FusedPlan *plan, int num_registers) {
  const TensorTuning *tuning = TensorTuningOf(plan);
  const int           added  = (int)(tuning->early_register_share * LaterRoundRegisters(plan));

  if (!plan->config.reads_early) return 0;
  return FusedBlocksPerSm(plan, plan->config.num_threads, 0, num_registers + added) < tuning->min_blocks_per_sm ? 0
                                                                                                                : added;
}
