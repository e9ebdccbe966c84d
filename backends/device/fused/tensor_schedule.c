// Weighs what a thread must hold against what a multiprocessor has. TensorTuning explains the constants.
#include "backends/device/fused/tensor_schedule.h"

#include <math.h>

static const TensorTuning *TuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->tensor; }

// The values that a point has, by how they reach it.
typedef struct {
  int contracted;  // Through the column's z stage: the larger of the inputs' and the outputs' count.
  int late;        // Evaluated point by point.
  int direct;      // Straight from or to memory.
  int num_comp;    // The most of any basis.
} Load;

static Load LoadOf(const FusedPlan *plan, const Cubes *cubes) {
  const Problem *problem  = plan->plan.problem;
  Load           load     = {.direct = problem->in.size + problem->out.size};
  int            sizes[2] = {0};

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *channel  = FusedContracted(plan, i);
    const bool        is_input = i < plan->in->num_with_basis;

    *(is_input && IsEvaluatedLate(plan, channel, cubes->Q) ? &load.late : &sizes[is_input]) += EvaluationSize(channel);
    load.direct -= EvaluationSize(channel);
    load.num_comp = (int)SizeMax(load.num_comp, channel->basis->num_comp);
  }
  load.contracted = (int)SizeMax(sizes[0], sizes[1]);
  return load;
}

static int PointRegisters(const TensorTuning *tuning, Load load) {
  return tuning->point_base_registers + SCALAR_REGISTERS * (tuning->stored_value_copies * load.direct + load.late);
}

static int ColumnRegisters(const TensorTuning *tuning, Load load, int Q) {
  return PointRegisters(tuning, load) + SCALAR_REGISTERS * load.contracted * Q;
}

// The registers with which all the loads of a column are in flight at once.
static int UnhinderedRegisters(const TensorTuning *tuning, Load load, int Q) {
  return tuning->column_base_registers + tuning->component_registers * load.num_comp +
         SCALAR_REGISTERS * (Q * (load.contracted + load.direct) + tuning->late_value_copies * load.late);
}

static size_t BatchBytes(const FusedPlan *plan, Cubes *cubes, CeedSize batch_size) {
  cubes->batch_size = (int)batch_size;
  CubesPack(cubes);
  return CubesBytes(cubes, plan);
}

// Places in shared memory are 16-bit numbers.
static size_t MaxBytes(const FusedPlan *plan) {
  return SizeMin((CeedSize)FusedLimits(plan)->max_block_shared_bytes, UINT16_MAX * sizeof(CeedScalar));
}

// The batch is cut down until a few blocks fit on a multiprocessor.
static int FitBatch(const FusedPlan *plan, Cubes *cubes, CeedSize wanted) {
  const CeedSize room = SizeMin((CeedSize)MaxBytes(plan), (CeedSize)FusedLimits(plan)->multiprocessor_shared_bytes /
                                                              TuningOf(plan)->min_blocks_per_sm);

  return (int)SizeMax(SizeMin(wanted, room / (CeedSize)BatchBytes(plan, cubes, 1)), 1);
}

// Each thread takes a column, or two light ones. Of the blocks near the preferred size, this picks the one that keeps
// the most columns resident.
static void ChooseColumnBlock(FusedPlan *plan, Cubes *cubes, int num_registers, int preferred, int columns_per_thread) {
  const TensorTuning *tuning = TuningOf(plan);
  const int           area   = cubes->Q * cubes->Q;
  double              best   = 0;

  for (int limit = tuning->small_block; limit <= tuning->large_block; limit *= 2) {
    const int    batch_size  = FitBatch(plan, cubes, limit * columns_per_thread / area);
    const int    num_threads = FusedBlockSize(plan, DivideUp(batch_size * area, columns_per_thread));
    const int    resident    = FusedNumResident(plan, num_threads, BatchBytes(plan, cubes, batch_size), num_registers);
    const double octaves     = fabs(log2((double)num_threads / preferred));
    const double score       = resident * batch_size * area * pow(tuning->block_size_penalty, octaves);

    if (score <= best) continue;
    best                       = score;
    plan->schedule.batch_size  = batch_size;
    plan->schedule.num_threads = num_threads;
  }
}

static int PreferredColumnBlock(const TensorTuning *tuning, Load load, int Q) {
  if (load.contracted == 1 && !load.late) return tuning->large_block;
  const bool is_heavy = load.contracted >= tuning->min_small_block_values && Q <= tuning->max_small_block_column;

  return is_heavy ? tuning->small_block : tuning->medium_block;
}

static int ColumnsPerThread(const TensorTuning *tuning, Load load, int Q) {
  const bool is_scalar = load.contracted == 1 && !load.late;

  if (load.contracted != load.num_comp) return 1;
  return Q <= (is_scalar ? tuning->max_paired_scalar_column : tuning->max_paired_vector_column) ? 2 : 1;
}

// Schedules the z stage in registers. Returns the registers that a thread should get.
static int ScheduleColumns(FusedPlan *plan, Cubes *cubes, Load load) {
  const TensorTuning *tuning = TuningOf(plan);
  const int           Q = cubes->Q, unhindered = UnhinderedRegisters(tuning, load, Q);
  const int           needed        = (int)(ColumnRegisters(tuning, load, Q) * tuning->register_slack);
  const int           num_registers = (int)SizeMin(unhindered, SizeMax(tuning->ample_registers, needed));

  ChooseColumnBlock(plan, cubes, num_registers, PreferredColumnBlock(tuning, load, Q),
                    ColumnsPerThread(tuning, load, Q));
  plan->schedule.column_length = Q;
  // A prefetch is more traffic for the cache. It pays where loads must wait for registers and there is work to overlap.
  plan->schedule.prefetches =
      unhindered > num_registers + tuning->prefetch_register_deficit && !FusedContracted(plan, 0)->basis->is_collocated;
  return num_registers;
}

static int LargestPointBlock(const TensorTuning *tuning, size_t blocks_per_sm, int num_registers) {
  if (blocks_per_sm < 2) return 2 * tuning->large_block;
  const bool is_heavy =
      num_registers > tuning->heavy_registers && blocks_per_sm >= (size_t)tuning->min_heavy_blocks_per_sm;

  return is_heavy ? tuning->medium_block : tuning->large_block;
}

// Schedules all contractions in shared memory, with a thread for each point. Returns the registers for a thread.
static int SchedulePoints(FusedPlan *plan, Cubes *cubes, Load load) {
  const TensorTuning *tuning     = TuningOf(plan);
  const int           num_points = plan->plan.problem->num_points;
  const int live_lines = load.contracted > load.num_comp ? tuning->live_lines_with_derivative : tuning->live_lines;
  const int num_registers =
      (int)SizeMax(PointRegisters(tuning, load) + SCALAR_REGISTERS * (load.contracted + load.late),
                   SCALAR_REGISTERS * cubes->longest * live_lines);
  Schedule *schedule = &plan->schedule;

  schedule->column_length = 1;
  if (cubes->dim < 3) {
    schedule->batch_size  = FitBatch(plan, cubes, tuning->points_per_block / num_points);
    schedule->num_threads = FusedBlockSize(plan, SizeMin(schedule->batch_size * num_points, tuning->large_block));
    return num_registers;
  }
  const int num_lines = load.num_comp * cubes->Q * cubes->Q;

  schedule->batch_size = FitBatch(plan, cubes, (tuning->large_block - 1) / num_lines);
  const size_t num_fit = FusedLimits(plan)->multiprocessor_shared_bytes / BatchBytes(plan, cubes, schedule->batch_size);

  schedule->num_threads = FusedBlockSize(plan, SizeMin(RoundUp(schedule->batch_size * num_lines, tuning->small_block),
                                                       LargestPointBlock(tuning, num_fit, num_registers)));
  return num_registers;
}

void ChooseTensorSchedule(FusedPlan *plan, Cubes *cubes, Text *objection) {
  const TensorTuning *tuning           = TuningOf(plan);
  const Load          load             = LoadOf(plan, cubes);
  Schedule           *schedule         = &plan->schedule;
  const int           column_registers = ColumnRegisters(tuning, load, cubes->Q);
  const bool          is_long =
      cubes->longest > (load.num_comp > 1 && !load.late ? tuning->max_line_of_components : tuning->max_line);

  cubes->shares_z = cubes->dim == 3 && (cubes->Q == 1 || is_long || column_registers > tuning->max_column_registers);
  // Columns need less shared memory, and even if they spill they are far faster than separate kernels.
  if (cubes->shares_z && cubes->Q > 1 && BatchBytes(plan, cubes, 1) > MaxBytes(plan)) {
    cubes->shares_z = column_registers > tuning->max_spilling_registers;
  }
  if (BatchBytes(plan, cubes, 1) > MaxBytes(plan)) {
    TextAppend(objection, "an element needs %zu bytes of shared memory, and a block has %zu", CubesBytes(cubes, plan),
               MaxBytes(plan));
    return;
  }
  const int num_registers =
      cubes->dim == 3 && !cubes->shares_z ? ScheduleColumns(plan, cubes, load) : SchedulePoints(plan, cubes, load);

  // Padding may not cost a resident block.
  const int resident =
      FusedNumResident(plan, schedule->num_threads, BatchBytes(plan, cubes, schedule->batch_size), num_registers);
  const size_t share = FusedSharedBytesEach(plan, resident);

  CubesPad(cubes, plan, SizeMin((CeedSize)MaxBytes(plan), (CeedSize)share));
  schedule->shared_bytes = CubesBytes(cubes, plan);
  schedule->num_resident = resident;
}

bool WantsPattern(const FusedPlan *plan, const Cubes *cubes, const Evaluation *channel) {
  const TensorTuning *tuning       = TuningOf(plan);
  const CeedBasis     basis        = channel->basis;
  const Load          load         = LoadOf(plan, cubes);
  const double        data_per_sum = (double)load.direct * basis->num_points / (basis->num_comp * basis->num_nodes);

  // The lines of a linear element with several components fill their sectors as they are.
  if (basis->P == 2 && basis->num_comp > 1) return false;
  return !cubes->shares_z && load.contracted + load.late <= tuning->max_sorted_scatter_values &&
         data_per_sum <= tuning->max_sorted_scatter_data;
}
