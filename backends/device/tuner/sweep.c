#include "backends/device/tuner/sweep.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>

#include "backends/device/runtime/state.h"
#include "core/memory.h"

// A step multiplies or divides a constant by `factor`, and changes it by at least one.
#define CONSTANT(member, factor) \
  { #member, offsetof(Tuning, member), factor }

// The whole numbers that choose the launch configurations of applies.
static const struct {
  const char *name;
  size_t      offset;
  double      factor;
} constants[] = {
    CONSTANT(tensor.small_block, 2),
    CONSTANT(tensor.medium_block, 2),
    CONSTANT(tensor.large_block, 2),
    CONSTANT(tensor.lone_block, 2),
    CONSTANT(tensor.min_blocks_per_sm, 1),
    CONSTANT(tensor.ample_registers, 1.3),
    CONSTANT(tensor.max_column_registers, 1.2),
    CONSTANT(tensor.max_line, 1),
    CONSTANT(tensor.max_line_of_components, 1),
    CONSTANT(tensor.max_paired_scalar_column, 1),
    CONSTANT(tensor.max_paired_vector_column, 1),
    CONSTANT(tensor.max_small_block_column, 1),
    CONSTANT(tensor.prefetch_register_deficit, 2),
    CONSTANT(tensor.points_per_block, 2),
    CONSTANT(tensor.heavy_registers, 1.3),
    CONSTANT(tensor.heavy_rounds, 1),
    CONSTANT(tensor.max_point_registers, 1.3),
    CONSTANT(tensor.max_sorted_scatter_values, 1.5),
    CONSTANT(tensor.max_plane_nodes, 1),
    CONSTANT(tensor.max_plane_values, 1.5),
    CONSTANT(tensor.min_z_first_column, 1),
    CONSTANT(tensor.max_z_first_vector_column, 1),
    CONSTANT(tensor.collocated_block, 1.5),
    CONSTANT(tensor.max_early_light_column, 1),
    CONSTANT(tensor.max_early_registers, 1.5),
    CONSTANT(tensor.max_lookahead_column, 1),
    CONSTANT(tensor.min_bank_line, 1),
    CONSTANT(kronecker.block_threads, 2),
    CONSTANT(kronecker.min_blocks_per_sm, 1),
    CONSTANT(kronecker.max_early_registers, 1.5),
    CONSTANT(dense.max_early_registers, 1.5),
    CONSTANT(dense.block_threads, 2),
    CONSTANT(dense.crowded_block_threads, 2),
    CONSTANT(dense.min_blocks_per_sm, 1.5),
    CONSTANT(dense.product_registers, 1.3),
    CONSTANT(points.block_threads, 2),
    CONSTANT(points.max_points_per_thread, 1),
    CONSTANT(points.max_box_sums, 2),
};

static int Step(int value, double factor, int direction) {
  const double stepped = round(value * pow(factor, direction));

  return (int)(direction > 0 ? fmax(stepped, value + 1) : fmax(fmin(stepped, value - 1), 1));
}

// The two plans are timed one after the other, so that a drift in the device's clock hits both.
static int Compare(Trial *trial, Plan *usual, Plan *changed, const char *name, int from, int to) {
  double seconds[2];

  CEED_CALL(TrialTime(trial, usual, &seconds[0]));
  CEED_CALL(TrialTime(trial, changed, &seconds[1]));
  printf("Constant %s from %d to %d: %.4f times as fast\n", name, from, to, seconds[0] / seconds[1]);
  return CEED_ERROR_SUCCESS;
}

static int TryStep(Trial *trial, const Candidate *rules, int index, int direction) {
  BackendState *state = StateOf(trial->problem->ceed);
  const Tuning *usual = state->tuning;
  Tuning        table = *usual;
  int          *value = (int *)((char *)&table + constants[index].offset);
  const int     from  = *value;
  Candidate     changed;

  *value        = Step(from, constants[index].factor, direction);
  state->tuning = &table;
  int err       = CandidateCreate(trial->problem, rules->schedule, &changed);

  state->tuning = usual;
  if (changed.plan && !PlansAreAlike(changed.plan, rules->plan)) {
    err = Compare(trial, rules->plan, changed.plan, constants[index].name, from, *value);
  }
  PlanDestroy(changed.plan);
  return err;
}

int SweepConstants(Trial *trial, const Candidate *rules) {
  printf("Sweeping the constants for %s\n", QFunctionName(trial->problem->qf));
  for (int i = 0; i < COUNT_OF(constants); i++) {
    CEED_CALL(TryStep(trial, rules, i, -1));
    CEED_CALL(TryStep(trial, rules, i, 1));
  }
  return CEED_ERROR_SUCCESS;
}
