// The rules here weigh what a thread must hold against what a multiprocessor has. Their constants were fitted to sweeps
// on an H100; docs/performance.md has the method.
#include "backends/device/fused/tensor_schedule.h"

#include <math.h>

// Registers are counted in 32-bit words.
enum { WORDS = sizeof(CeedScalar) / 4 };

// Past the first of these a column costs too many resident threads; past the second, more registers gain nothing.
enum { MAX_COLUMN_REGISTERS = 140, AMPLE_REGISTERS = 128 };

// Where there is no other choice, a column may want this many.
enum { MAX_SPILLING_REGISTERS = 320 };

enum { SMALL_BLOCK = 64, MEDIUM_BLOCK = 128, LARGE_BLOCK = 256 };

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
    const Channel *channel  = FusedContracted(plan, i);
    const bool     is_input = i < plan->in.num_with_basis;

    *(is_input && IsEvaluatedLate(channel, cubes->Q) ? &load.late : &sizes[is_input]) += ChannelSize(channel);
    load.direct -= ChannelSize(channel);
    load.num_comp = (int)SizeMax(load.num_comp, channel->basis->num_comp);
  }
  load.contracted = (int)SizeMax(sizes[0], sizes[1]);
  return load;
}

// A QFunction needs about as many temporaries as it has stored inputs.
static int PointRegisters(Load load) { return 20 + WORDS * (2 * load.direct + load.late); }
static int ColumnRegisters(Load load, int Q) { return PointRegisters(load) + WORDS * load.contracted * Q; }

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
  const CeedSize room = SizeMin((CeedSize)MaxBytes(plan), (CeedSize)FusedLimits(plan)->multiprocessor_shared_bytes / 3);

  return (int)SizeMax(SizeMin(wanted, room / (CeedSize)BatchBytes(plan, cubes, 1)), 1);
}

// Each thread takes a column, or two light ones. Of the blocks near the preferred size, this picks the one that keeps
// the most columns resident.
static void ChooseColumnBlock(FusedPlan *plan, Cubes *cubes, int num_registers, int preferred, int columns_per_thread) {
  const int area = cubes->Q * cubes->Q;
  double    best = 0;

  for (int limit = SMALL_BLOCK; limit <= LARGE_BLOCK; limit *= 2) {
    const int    batch_size  = FitBatch(plan, cubes, limit * columns_per_thread / area);
    const int    num_threads = FusedBlockSize(plan, DivideUp(batch_size * area, columns_per_thread));
    const int    resident    = FusedNumResident(plan, num_threads, BatchBytes(plan, cubes, batch_size), num_registers);
    const double score       = resident * batch_size * area * pow(0.9, fabs(log2((double)num_threads / preferred)));

    if (score <= best) continue;
    best                       = score;
    plan->schedule.batch_size  = batch_size;
    plan->schedule.num_threads = num_threads;
  }
}

// The z stage in registers. Returns the registers that a thread should get.
static int ScheduleColumns(FusedPlan *plan, Cubes *cubes, Load load) {
  // With this many, all the loads of a column are in flight at once.
  const int unhindered = 12 + 4 * load.num_comp + WORDS * (cubes->Q * (load.contracted + load.direct) + 3 * load.late);
  const int num_registers = (int)SizeMin(unhindered, SizeMax(AMPLE_REGISTERS, ColumnRegisters(load, cubes->Q) * 5 / 4));
  const bool is_light     = load.contracted == 1 && !load.late;
  const bool is_short     = load.contracted == load.num_comp && cubes->Q <= (is_light ? 5 : 3);
  const int  preferred    = is_light ? LARGE_BLOCK : load.contracted > 6 && cubes->Q <= 4 ? SMALL_BLOCK : MEDIUM_BLOCK;

  ChooseColumnBlock(plan, cubes, num_registers, preferred, is_short ? 2 : 1);
  plan->schedule.column_length = cubes->Q;
  // A prefetch is more traffic for the cache. It pays where loads must wait for registers and there is work to overlap.
  plan->schedule.prefetches = unhindered > num_registers + 16 && !FusedContracted(plan, 0)->basis->is_collocated;
  return num_registers;
}

// All contractions in shared memory, and a thread to a point.
static int SchedulePoints(FusedPlan *plan, Cubes *cubes, Load load) {
  const int num_points     = plan->plan.problem->num_points;
  const int line_registers = WORDS * cubes->longest * (load.contracted > load.num_comp ? 4 : 3);
  const int num_registers  = (int)SizeMax(PointRegisters(load) + WORDS * (load.contracted + load.late), line_registers);
  Schedule *schedule       = &plan->schedule;

  schedule->column_length = 1;
  if (cubes->dim < 3) {
    schedule->batch_size  = FitBatch(plan, cubes, 4 * LARGE_BLOCK / num_points);
    schedule->num_threads = FusedBlockSize(plan, SizeMin(schedule->batch_size * num_points, LARGE_BLOCK));
    return num_registers;
  }
  const int num_lines = load.num_comp * cubes->Q * cubes->Q;

  schedule->batch_size = FitBatch(plan, cubes, (LARGE_BLOCK - 1) / num_lines);
  const size_t num_fit = FusedLimits(plan)->multiprocessor_shared_bytes / BatchBytes(plan, cubes, schedule->batch_size);
  // Registers limit a heavy kernel to a few blocks, which overlap better if they are smaller and so more.
  const int largest = num_fit < 2 ? 2 * LARGE_BLOCK : num_fit > 4 && num_registers > 96 ? MEDIUM_BLOCK : LARGE_BLOCK;

  schedule->num_threads =
      FusedBlockSize(plan, SizeMin(RoundUp(schedule->batch_size * num_lines, SMALL_BLOCK), largest));
  return num_registers;
}

void ChooseTensorSchedule(FusedPlan *plan, Cubes *cubes, Text *objection) {
  const Load load     = LoadOf(plan, cubes);
  Schedule  *schedule = &plan->schedule;
  // Long lines take many registers in the other stages too, the more so as a thread has several.
  const bool is_long = cubes->longest > (load.num_comp > 1 && !load.late ? 8 : 10);

  cubes->shares_z =
      cubes->dim == 3 && (cubes->Q == 1 || is_long || ColumnRegisters(load, cubes->Q) > MAX_COLUMN_REGISTERS);
  // Columns need less shared memory, and even if they spill they are far faster than separate kernels.
  if (cubes->shares_z && cubes->Q > 1 && BatchBytes(plan, cubes, 1) > MaxBytes(plan)) {
    cubes->shares_z = ColumnRegisters(load, cubes->Q) > MAX_SPILLING_REGISTERS;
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

bool WantsPattern(const FusedPlan *plan, const Cubes *cubes, const Channel *channel) {
  const CeedBasis basis = channel->basis;
  // A larger QFunction, or a z stage in shared memory, already keeps the multiprocessor busier than the cache.
  const bool is_light = plan->plan.problem->in.size <= 9 && !cubes->shares_z;

  // The lines of a linear element with several components fill their sectors as they are.
  if (basis->P == 2 && basis->num_comp > 1) return false;
  return is_light && LoadOf(plan, cubes).direct * basis->num_points <= 6 * basis->num_comp * basis->num_nodes;
}
