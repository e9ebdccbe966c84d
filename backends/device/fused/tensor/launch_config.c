// Chooses a launch configuration from a model of a thread's registers and an SM's limits. TensorTuning explains the
// constants.
#include "backends/device/fused/tensor/launch_config.h"

#include <math.h>

#include "backends/device/fused/build.h"
#include "backends/device/fused/tensor/loads.h"

enum { MAX_PLANE_LINE = 8 };  // A plane with longer lines would fit in no thread's registers.

static size_t BatchBytes(const FusedPlan *plan, SharedLayout *layout, CeedSize batch_size) {
  layout->batch_size = (int)batch_size;
  SharedLayoutPack(layout);
  return SharedLayoutBytes(layout, plan);
}

// The largest batch, up to `wanted`, whose shared memory allows the minimum of blocks per SM.
static int FitBatch(const FusedPlan *plan, SharedLayout *layout, CeedSize wanted) {
  const CeedSize room =
      SizeMin((CeedSize)FusedMaxIndexedBytes(plan),
              (CeedSize)FusedLimits(plan)->multiprocessor_shared_bytes / TensorTuningOf(plan)->min_blocks_per_sm);

  return (int)SizeMax(SizeMin(wanted, room / (CeedSize)BatchBytes(plan, layout, 1)), 1);
}

// Each thread takes a column, or two light ones. Of the blocks near the preferred size, this picks the one that keeps
// the most columns resident.
static void ChooseColumnBlock(FusedPlan *plan, SharedLayout *layout, int num_registers, int preferred,
                              int columns_per_thread) {
  const TensorTuning *tuning = TensorTuningOf(plan);
  const int           area   = layout->Q * layout->Q;
  double              best   = 0;

  for (int limit = tuning->small_block; limit <= tuning->large_block; limit *= 2) {
    const int batch_size    = FitBatch(plan, layout, limit * columns_per_thread / area);
    const int num_threads   = FusedBlockSize(plan, DivideUp(batch_size * area, columns_per_thread));
    const int blocks_per_sm = FusedBlocksPerSm(plan, num_threads, BatchBytes(plan, layout, batch_size), num_registers);
    const double octaves    = fabs(log2((double)num_threads / preferred));
    const double score      = blocks_per_sm * batch_size * area * pow(tuning->block_size_penalty, octaves);
    const bool   is_lonely  = num_registers > tuning->ample_registers && blocks_per_sm < tuning->min_blocks_per_sm;

    if (score <= best || (best > 0 && is_lonely)) continue;
    best                     = score;
    plan->config.batch_size  = batch_size;
    plan->config.num_threads = num_threads;
  }
}

static int PreferredColumnBlock(const TensorTuning *tuning, PointSizes sizes, int Q) {
  if (sizes.contracted == 1 && !sizes.late) return tuning->large_block;
  const bool is_heavy = sizes.contracted >= tuning->min_small_block_values && Q <= tuning->max_small_block_column;

  return is_heavy ? tuning->small_block : tuning->medium_block;
}

static int ColumnsPerThread(const TensorTuning *tuning, PointSizes sizes, int Q, Gather gather) {
  const bool is_scalar = sizes.contracted == 1 && !sizes.late;

  if (sizes.contracted != sizes.num_comp) return 1;
  if (is_scalar) return Q <= tuning->max_paired_scalar_column ? 2 : 1;
  return Q <= tuning->max_paired_vector_column + (gather == GATHER_PLANE) ? 2 : 1;
}

// Configures a kernel with the z stage in registers. Returns the registers that a thread should get.
static int ConfigureColumns(FusedPlan *plan, SharedLayout *layout, PointSizes sizes) {
  const TensorTuning *tuning = TensorTuningOf(plan);
  const int           Q = layout->Q, unhindered = UnhinderedRegisters(tuning, sizes, Q);
  const int           needed = (int)(ColumnRegisters(tuning, sizes, Q) * tuning->register_slack);
  // Spare registers keep loads in flight. A column that computes most of its inputs gains more from occupancy.
  const bool is_computed   = sizes.contracted && sizes.late > sizes.direct;
  const int  ample         = sizes.in_plane && sizes.num_comp > 1 && HasHeavyLines(sizes) ? tuning->max_point_registers
                                                                                          : tuning->ample_registers;
  const int  num_registers = (int)SizeMin(unhindered, is_computed ? needed : SizeMax(ample, needed));

  ChooseColumnBlock(plan, layout, num_registers, PreferredColumnBlock(tuning, sizes, Q),
                    ColumnsPerThread(tuning, sizes, Q, layout->gather));
  if (IsBoundBySums(tuning, sizes, Q)) {
    plan->config.batch_size  = FitBatch(plan, layout, tuning->collocated_block / (Q * Q));
    plan->config.num_threads = FusedBlockSize(plan, (CeedSize)plan->config.batch_size * Q * Q);
  }
  plan->config.column_length = Q;
  // A prefetch is more traffic for L2. It pays where loads must wait for registers and there is work to overlap.
  plan->config.prefetches =
      unhindered > num_registers + tuning->prefetch_register_deficit && !FusedContracted(plan, 0)->basis->is_collocated;
  return num_registers;
}

static int LargestPointBlock(const TensorTuning *tuning, size_t blocks_per_sm, int num_registers) {
  if (blocks_per_sm < 2) return tuning->lone_block;
  const bool is_heavy =
      num_registers > tuning->heavy_registers && blocks_per_sm >= (size_t)tuning->min_heavy_blocks_per_sm;

  return is_heavy ? tuning->medium_block : tuning->large_block;
}

// Where the QFunction is most of the work, a batch has whole rounds of points. Returns false if shared memory admits
// too few such blocks.
static bool ChooseHeavyPointBlock(FusedPlan *plan, SharedLayout *layout) {
  const TensorTuning *tuning = TensorTuningOf(plan);
  LaunchConfig       *config = &plan->config;

  config->num_threads = FusedBlockSize(plan, tuning->medium_block);
  config->batch_size =
      FitBatch(plan, layout, tuning->heavy_rounds * config->num_threads / plan->plan.problem->num_points);
  return BatchBytes(plan, layout, config->batch_size) <= FusedSharedBytesEach(plan, tuning->min_blocks_per_sm);
}

// Configures a kernel with all contractions in shared memory, with a thread for each point. Returns the registers for a
// thread.
static int ConfigurePoints(FusedPlan *plan, SharedLayout *layout, PointSizes sizes) {
  const TensorTuning *tuning     = TensorTuningOf(plan);
  const int           num_points = plan->plan.problem->num_points;
  const int live_lines = sizes.contracted > sizes.num_comp ? tuning->live_lines_with_derivative : tuning->live_lines;
  const int num_registers =
      (int)SizeMax(PointRegisters(tuning, sizes) + SCALAR_REGISTERS * (sizes.contracted + sizes.late),
                   SCALAR_REGISTERS * layout->longest * live_lines);
  LaunchConfig *config = &plan->config;

  config->column_length = 1;
  if (layout->dim < 3) {
    const int block_points =
        sizes.contracted >= tuning->min_single_round_values ? tuning->large_block : tuning->points_per_block;

    config->batch_size  = FusedFillDevice(plan, FitBatch(plan, layout, block_points / num_points),
                                          (int)DivideUp(tuning->small_block, num_points));
    config->num_threads = FusedBlockSize(plan, SizeMin(config->batch_size * num_points, tuning->large_block));
    return num_registers;
  }
  if (num_registers > tuning->ample_registers && ChooseHeavyPointBlock(plan, layout)) {
    return (int)SizeMin(num_registers, tuning->max_point_registers);
  }
  const int num_lines = sizes.num_comp * layout->Q * layout->Q;

  config->batch_size =
      FitBatch(plan, layout, ((sizes.is_collocated ? tuning->medium_block : tuning->large_block) - 1) / num_lines);
  const size_t num_fit = FusedLimits(plan)->multiprocessor_shared_bytes / BatchBytes(plan, layout, config->batch_size);

  config->num_threads = FusedBlockSize(plan, SizeMin(RoundUp(config->batch_size * num_lines, tuning->small_block),
                                                     LargestPointBlock(tuning, num_fit, num_registers)));
  return num_registers;
}

// Interpolating along z first needs a derivative from the values at the points, and room for their planes.
static bool CanGatherZLines(const FusedPlan *plan, SharedLayout layout) {
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval = FusedContracted(plan, i);

    if (eval->basis->P > eval->basis->Q || (eval->derivative && !eval->basis->collocated_grad)) return false;
  }
  layout.gather = GATHER_Z_LINE;
  return HasColumns(&layout) && BatchBytes(plan, &layout, 1) <= FusedMaxIndexedBytes(plan);
}

// Whether z first brings a column that is too heavy within the registers. Collocated lines are cheap in shared memory.
static bool FitsWithZFirst(const FusedPlan *plan, SharedLayout layout) {
  layout.shares_z        = false;
  layout.gather          = GATHER_Z_LINE;
  const PointSizes sizes = PointSizesOf(plan, &layout);

  return HasHeavyLines(sizes) && layout.Q <= TensorTuningOf(plan)->max_z_first_vector_column &&
         sizes.direct < sizes.contracted &&
         ColumnRegisters(TensorTuningOf(plan), sizes, layout.Q) <= TensorTuningOf(plan)->max_column_registers &&
         CanGatherZLines(plan, layout);
}

static bool IsBasisAlone(const FusedPlan *plan) {
  const Problem *problem = plan->plan.problem;

  return !problem->qf && problem->in.fields->rstr->is_rows && problem->out.fields->rstr->is_rows;
}

static bool HasShortColumns(const FusedPlan *plan, const SharedLayout *layout) {
  return layout->dim == 3 && layout->Q <= TensorTuningOf(plan)->max_short_column && IsBasisAlone(plan);
}

// Columns need less shared memory, and even if they spill they are far faster than separate kernels.
static void ChooseZStage(const FusedPlan *plan, SharedLayout *layout) {
  const TensorTuning *tuning    = TensorTuningOf(plan);
  const PointSizes    sizes     = PointSizesOf(plan, layout);
  const int           registers = ColumnRegisters(tuning, sizes, layout->Q);
  const int           max_line  = sizes.num_comp > 1 && !sizes.late ? tuning->max_line_of_components : tuning->max_line;
  const bool          is_light  = layout->longest <= max_line && !QFunctionRepeatsDuals(plan->plan.problem->qf) &&
                        !(HasShortColumns(plan, layout) && plan->in->num_with_basis);

  layout->shares_z = layout->dim == 3;
  if (!layout->shares_z || layout->Q == 1) return;
  if (BatchBytes(plan, layout, 1) > FusedMaxIndexedBytes(plan))
    layout->shares_z = registers > tuning->max_spilling_registers;
  else
    layout->shares_z = !FusedChoose(
        plan, CHOICE_COLUMNS, is_light && (registers <= tuning->max_column_registers || FitsWithZFirst(plan, *layout)));
}

// A basis alone and a deterministic operator end in plain stores. An operator's derivatives outlast its stores.
static bool IsBoundByStores(const FusedPlan *plan, PointSizes sizes) {
  return IsBasisAlone(plan) || (plan->plan.problem->ceed->resource->is_deterministic && !sizes.has_derivative);
}

static Gather GatherByRule(const FusedPlan *plan, const SharedLayout *layout) {
  const TensorTuning *tuning    = TensorTuningOf(plan);
  const PointSizes    sizes     = PointSizesOf(plan, layout);
  const bool          is_vector = sizes.num_comp > 1;
  // Plain stores of planes fill their sectors only if a plane is one sector.
  const bool stores_rows = IsBoundByStores(plan, sizes) && sizes.num_nodes > 2;

  if (HasColumns(layout) && ColumnRegisters(tuning, sizes, layout->Q) > tuning->max_column_registers)
    return GATHER_Z_LINE;
  if (layout->dim < 3 || !plan->out->num_with_basis || sizes.late) return GATHER_Y_LINE;
  if (!stores_rows && sizes.num_nodes + !is_vector <= tuning->max_plane_nodes &&
      sizes.num_nodes * layout->Q * (1 + sizes.has_derivative) <= tuning->max_plane_values)
    return GATHER_PLANE;
  if (!sizes.has_derivative) return GATHER_Y_LINE;
  if (sizes.is_collocated) return is_vector ? GATHER_Z_LINE : GATHER_Y_LINE;
  return IsBoundByData(tuning, sizes) && layout->Q >= tuning->min_z_first_column ? GATHER_Z_LINE : GATHER_Y_LINE;
}

static Gather ChooseGather(const FusedPlan *plan, const SharedLayout *layout) {
  if (layout->dim == 1) return GATHER_NODE;
  const Gather gather = FusedChoose(plan, CHOICE_GATHER, GatherByRule(plan, layout));

  if (gather == GATHER_Z_LINE && !CanGatherZLines(plan, *layout)) return GATHER_Y_LINE;
  return gather == GATHER_PLANE && layout->longest > MAX_PLANE_LINE ? GATHER_Y_LINE : gather;
}

// A block is sized by its points, which may be far fewer than the values at its nodes. In 3D that takes more nodes than
// points. Where the points are at least as many, the batch keeps whole rounds of them.
static CeedSize MostElements(const FusedPlan *plan, const SharedLayout *layout, PointSizes sizes) {
  const int      num_threads = plan->config.num_threads, num_points = plan->plan.problem->num_points;
  const CeedSize most =
      num_threads * TensorTuningOf(plan)->max_thread_nodes / (sizes.num_comp * Power(sizes.num_nodes, layout->dim));

  if (sizes.num_nodes > layout->Q) return most;
  if (layout->dim == 3 || most >= plan->config.batch_size) return plan->config.batch_size;
  return SizeMax(most * num_points / num_threads, 1) * num_threads / num_points;
}

// Lightens the load of each thread. Short columns get a block of their own size, whatever its columns would need.
static void LightenBlock(FusedPlan *plan, const SharedLayout *layout, PointSizes sizes) {
  const TensorTuning *tuning = TensorTuningOf(plan);
  LaunchConfig       *config = &plan->config;
  CeedSize            most;

  if (HasShortColumns(plan, layout)) {
    config->num_threads = FusedBlockSize(plan, tuning->medium_block);
    most = config->num_threads * tuning->short_column_values / (sizes.num_comp * Power(layout->longest, layout->dim));
  } else {
    most = MostElements(plan, layout, sizes);
  }
  config->batch_size = (int)SizeMax(SizeMin(config->batch_size, most), 1);
}

static bool SortsByRule(const FusedPlan *plan, const SharedLayout *layout, const Evaluation *eval) {
  const TensorTuning *tuning       = TensorTuningOf(plan);
  const CeedBasis     basis        = eval->basis;
  const PointSizes    sizes        = PointSizesOf(plan, layout);
  const double        data_per_sum = sizes.stored * basis->num_points / (basis->num_comp * basis->num_nodes);

  // The lines of a linear element with several components fill their sectors as they are.
  if (basis->P == 2 && basis->num_comp > 1 && layout->gather != GATHER_PLANE) return false;
  if (HasColumns(layout) && basis->P > 2 && IsBoundBySums(tuning, sizes, layout->Q)) return true;
  return !layout->shares_z && sizes.contracted + sizes.late <= tuning->max_sorted_scatter_values &&
         data_per_sum <= tuning->max_sorted_scatter_data;
}

bool WantsSortedScatter(const FusedPlan *plan, const SharedLayout *layout, const Evaluation *eval) {
  return RestrictionHasOffsets(eval->rstr) && eval->rstr->orientation == ORIENTATION_NONE &&
         !plan->plan.problem->ceed->resource->is_deterministic &&
         FusedChoose(plan, CHOICE_SORTED, SortsByRule(plan, layout, eval));
}

// With more nodes than points, the sums are most of the work, and their sorted scatter is worth more rows.
static void MakeRoomForNodes(const FusedPlan *plan, SharedLayout *layout) {
  for (const Evaluation *eval = plan->out->evaluations; eval < plan->out->evaluations + plan->out->num_with_basis;
       eval++) {
    SharedLayout larger = *layout;

    if (!WantsSortedScatter(plan, layout, eval)) continue;
    larger.num_rows = (int)SizeMax(layout->num_rows, eval->basis->P);
    if (FitBatch(plan, &larger, 2) == 2) layout->num_rows = larger.num_rows;
  }
}

void ChooseTensorConfig(FusedPlan *plan, SharedLayout *layout, Text *objection) {
  LaunchConfig *config = &plan->config;

  ChooseZStage(plan, layout);
  layout->gather = config->gather = ChooseGather(plan, layout);
  MakeRoomForNodes(plan, layout);
  const PointSizes sizes      = PointSizesOf(plan, layout);
  const size_t     elem_bytes = BatchBytes(plan, layout, 1);

  if (!FusedElementFits(elem_bytes, FusedMaxIndexedBytes(plan), objection)) return;
  const int by_rule = HasColumns(layout) ? ConfigureColumns(plan, layout, sizes) : ConfigurePoints(plan, layout, sizes);

  LightenBlock(plan, layout, sizes);
  FusedScheduleBlock(plan, (CeedSize)(FusedMaxIndexedBytes(plan) / elem_bytes));
  ChooseLoads(plan, layout, sizes);
  const size_t bytes = BatchBytes(plan, layout, config->batch_size);

  config->blocks_per_sm = FusedBlocksPerSm(
      plan, config->num_threads, bytes, FusedChoose(plan, CHOICE_REGISTERS, by_rule + EarlyRegisters(plan, by_rule)));
  // Padding must not lower the occupancy.
  SharedLayoutPad(layout, plan, FusedIndexedBytesEach(plan, config->blocks_per_sm));
  config->shared_bytes = SharedLayoutBytes(layout, plan);
}
