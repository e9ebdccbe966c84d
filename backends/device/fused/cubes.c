#include "backends/device/fused/cubes.h"

#include <float.h>
#include <string.h>

// In a cycle, shared memory serves this many neighbouring threads, if each wants a different bank.
enum { NUM_BANKS = 128 / sizeof(CeedScalar), SAMPLED_THREADS = 8 * NUM_BANKS };

// Four nested loops over places in shared memory, the fastest first.
typedef struct {
  int counts[4], strides[4];
} Walk;

static int ExtentOf(const Cubes *cubes, int axis, int count) { return axis < cubes->dim ? count : 1; }

// The arrays that a component needs once it has derivatives along `num_axes` axes.
static int NumArrays(const Cubes *cubes, const Evaluation *channel, int num_axes) {
  if (!channel->derivative) return 1;
  return num_axes < cubes->dim ? 1 + num_axes : cubes->dim + (channel->values != NULL);
}

static int NumSharedArrays(const Cubes *cubes, const Evaluation *channel) {
  return NumArrays(cubes, channel, cubes->shares_z ? 3 : 2);
}

CeedSize CubesComponentStride(const Cubes *cubes, const Evaluation *channel) {
  return (CeedSize)cubes->plane_stride * ExtentOf(cubes, 2, cubes->shares_z ? cubes->longest : channel->basis->P) +
         cubes->comp_pad;
}

CeedSize CubesStart(const Cubes *cubes, const FieldList *channels, int index) {
  CeedSize start = 0;

  for (const Evaluation *channel = channels->evaluations; channel < channels->evaluations + index; channel++) {
    start += CubesComponentStride(cubes, channel) * channel->basis->num_comp * NumSharedArrays(cubes, channel);
  }
  return start;
}

size_t CubesBytes(const Cubes *cubes, const FusedPlan *plan) {
  return sizeof(CeedScalar) * SizeMax(CubesStart(cubes, plan->in, plan->in->num_with_basis),
                                      CubesStart(cubes, plan->out, plan->out->num_with_basis));
}

static void SetStrides(Cubes *cubes, int row_pad, int elem_pad, int plane_pad, int comp_pad) {
  cubes->row_stride   = cubes->longest + row_pad;
  cubes->elem_stride  = cubes->row_stride * ExtentOf(cubes, 1, cubes->Q) + elem_pad;
  cubes->plane_stride = cubes->elem_stride * cubes->batch_size + plane_pad;
  cubes->comp_pad     = comp_pad;
}

void CubesPack(Cubes *cubes) { SetStrides(cubes, 0, 0, 0, 0); }

static int NumPlaces(Walk walk) { return walk.counts[0] * walk.counts[1] * walk.counts[2] * walk.counts[3]; }

// Returns the place that `digits` stands for, and moves on to the next.
static unsigned Step(const Walk *walk, int digits[4]) {
  unsigned place = 0;

  for (int i = 0; i < 4; i++) place += digits[i] * walk->strides[i];
  for (int i = 0; i < 4 && ++digits[i] == walk->counts[i]; i++) digits[i] = 0;
  return place;
}

// The lines of a stage. Those of the y stage are in the order of the threads, which global memory dictates.
static Walk LinesOf(const Cubes *cubes, const Evaluation *channel, Stage stage) {
  const int P = channel->basis->P, Pz = ExtentOf(cubes, 2, P), Qy = ExtentOf(cubes, 1, cubes->Q),
            size     = cubes->batch_size;
  const int num_comp = channel->basis->num_comp, comp = (int)CubesComponentStride(cubes, channel);
  const int row = cubes->row_stride, elem = cubes->elem_stride, plane = cubes->plane_stride;

  if (stage == STAGE_Z) return (Walk){{cubes->Q, Qy, size, num_comp}, {1, row, elem, comp}};
  if (stage == STAGE_X) return (Walk){{Qy, size, Pz, num_comp}, {row, elem, plane, comp}};
  if (RestrictionIsInterlaced(channel->rstr)) return (Walk){{num_comp, P, Pz, size}, {comp, 1, plane, elem}};
  return (Walk){{P, Pz, size, num_comp}, {1, plane, elem, comp}};
}

static Walk ColumnsOf(const Cubes *cubes) {
  return (Walk){{cubes->Q, ExtentOf(cubes, 1, cubes->Q), cubes->shares_z ? cubes->Q : 1, cubes->batch_size},
                {1, cubes->row_stride, cubes->plane_stride, cubes->elem_stride}};
}

int CubesNumLines(const Cubes *cubes, const Evaluation *channel, Stage stage) {
  return NumPlaces(LinesOf(cubes, channel, stage));
}

// Sorted by bank and dealt out like cards, no group of threads gets a bank twice unless it has more lines than there
// are groups. The last group may be short, and drops out of the deal when it is full.
void CubesListLines(const Cubes *cubes, const Evaluation *channel, Stage stage, uint16_t *starts) {
  const Walk walk  = LinesOf(cubes, channel, stage);
  const int  count = NumPlaces(walk);
  int        slot  = 0;

  for (unsigned bank = 0; bank < NUM_BANKS; bank++) {
    for (int i = 0, digits[4] = {0}; i < count; i++) {
      const unsigned place = Step(&walk, digits);

      if (place % NUM_BANKS != bank) continue;
      starts[slot] = (uint16_t)place;
      slot         = slot + NUM_BANKS < count ? slot + NUM_BANKS : slot % NUM_BANKS + 1;
    }
  }
}

// The cycles that it takes for threads in the walk's order to access one scalar each.
static double CyclesInOrder(Walk walk) {
  const int num_sampled = (int)SizeMin(NumPlaces(walk), SAMPLED_THREADS);
  int       cycles = 0, digits[4] = {0};

  for (int first = 0; first < num_sampled; first += NUM_BANKS) {
    int loads[NUM_BANKS] = {0}, worst = 0;

    for (int i = first; i < first + NUM_BANKS && i < num_sampled; i++)
      worst = (int)SizeMax(worst, ++loads[Step(&walk, digits) % NUM_BANKS]);
    cycles += worst;
  }
  return (double)cycles * NumPlaces(walk) / num_sampled;
}

// The same in the order of CubesListLines, roughly: each line by which a bank is over its share costs a cycle.
static double CyclesWhenDealt(Walk walk) {
  const int num_groups       = (int)DivideUp(NumPlaces(walk), NUM_BANKS);
  int       loads[NUM_BANKS] = {1}, excess = 0, worst = 0;

  for (int i = 0; i < 4; i++) {
    int next[NUM_BANKS] = {0};

    for (int j = 0; j < walk.counts[i] && j < NUM_BANKS; j++) {
      const int repeats = (int)DivideUp(walk.counts[i] - j, NUM_BANKS);

      for (unsigned bank = 0; bank < NUM_BANKS; bank++)
        next[(bank + j * walk.strides[i]) % NUM_BANKS] += repeats * loads[bank];
    }
    memcpy(loads, next, sizeof loads);
  }
  for (int bank = 0; bank < NUM_BANKS; bank++) {
    excess += (int)SizeMax(loads[bank] - num_groups, 0);
    worst = (int)SizeMax(worst, loads[bank]);
  }
  return (double)SizeMax(worst, num_groups + SizeMin(excess, num_groups));
}

static double ChannelCycles(const Cubes *cubes, const Evaluation *channel) {
  const int P = channel->basis->P, Q = cubes->Q, num_comp = channel->basis->num_comp,
            shared     = NumSharedArrays(cubes, channel);
  const int    after_y = NumArrays(cubes, channel, cubes->dim > 1), after_x = NumArrays(cubes, channel, 2);
  const bool   is_collocated = channel->basis->is_collocated;
  const double y             = CyclesInOrder(LinesOf(cubes, channel, STAGE_Y)) * after_y * ExtentOf(cubes, 1, Q);
  const double x =
      CyclesWhenDealt(LinesOf(cubes, channel, STAGE_X)) * (is_collocated ? 2 * P : after_y * P + after_x * Q);
  const double columns = CyclesInOrder(ColumnsOf(cubes)) * num_comp * shared;

  if (!cubes->shares_z) return y + x + columns * ExtentOf(cubes, 2, P);
  return y + x + columns +
         CyclesWhenDealt(LinesOf(cubes, channel, STAGE_Z)) * (is_collocated ? 2 * P : after_x * P + shared * Q);
}

static double TotalCycles(const Cubes *cubes, const FusedPlan *plan) {
  double cycles = 0;

  for (int i = 0; i < plan->in->num_with_basis; i++) cycles += ChannelCycles(cubes, &plan->in->evaluations[i]);
  for (int i = 0; i < plan->out->num_with_basis; i++) cycles += ChannelCycles(cubes, &plan->out->evaluations[i]);
  return cycles;
}

// The length of a side's array number `index`, or zero if it has no such array.
static CeedSize ArrayLength(const Cubes *cubes, const FieldList *channels, int index) {
  for (const Evaluation *channel = channels->evaluations; channel < channels->evaluations + channels->num_with_basis;
       channel++) {
    index -= channel->basis->num_comp * NumSharedArrays(cubes, channel);
    if (index < 0) return CubesComponentStride(cubes, channel);
  }
  return 0;
}

// Threads write their outputs over the inputs with no barrier, so a place must belong to the same column on both sides.
// Padding between arrays keeps that true only if the two sides' arrays end at the same places.
static bool MayPadArrays(const Cubes *cubes, const FusedPlan *plan) {
  for (int index = 0;; index++) {
    const CeedSize in = ArrayLength(cubes, plan->in, index), out = ArrayLength(cubes, plan->out, index);

    if (!in || !out) return true;
    if (in != out) return false;
  }
}

void CubesPad(Cubes *cubes, const FusedPlan *plan, size_t max_bytes) {
  const size_t packed_bytes = CubesBytes(cubes, plan);
  const int    num_choices  = 4 * NUM_BANKS * (MayPadArrays(cubes, plan) ? NUM_BANKS : 1);
  Cubes        trial        = *cubes;
  double       least        = DBL_MAX;

  for (int choice = 0; choice < num_choices; choice++) {
    SetStrides(&trial, choice % 2, choice / 2 % 2, choice / 4 % NUM_BANKS, choice / 4 / NUM_BANKS);
    const size_t bytes = CubesBytes(&trial, plan);

    if (bytes > max_bytes) continue;
    const double growth = (double)(bytes - packed_bytes) / (double)packed_bytes;
    const double cost   = TotalCycles(&trial, plan) * (1 + FusedTuningOf(plan)->tensor.padding_cost * growth);

    if (cost < least) *cubes = trial, least = cost;
  }
}
