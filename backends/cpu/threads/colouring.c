#include "backends/cpu/threads/colouring.h"

#include <stdlib.h>

#include "backends/cpu/steps/bins.h"
#include "core/analysis/index_map.h"

enum { WAITING = -1 };  // The colour of a batch that has none yet.

// There are no more colours than partitions, so with this many partitions an owner's number fits in 32 bits.
enum { MAX_PARTITIONS = 1 << 15 };

// The owner of a cache line of an output is the partition that adds to it in the current colour, stored as first_owner
// + partition. Smaller numbers are left from earlier colours, and mean no owner. Owning whole lines stops false
// sharing.
typedef struct {
  const Program *program;
  uint32_t     **owners;  // [output vector][line]; NULL for a vector in which elements cannot overlap.
  uint32_t       first_owner;
  Zeroing       *zeroings;  // For each output vector, a record of who adds first; NULL unless applying.
} Owners;

static void Take(const Owners *owners, int vector, CeedSize index, CeedInt batch, uint32_t owner) {
  owners->owners[vector][index / LINE_SCALARS] = owner;
  if (owners->zeroings) ZeroingNote(&owners->zeroings[vector], index, batch, owner, owners->first_owner);
}

// Without `takes`, returns whether no other partition owns a line of the batch. With it, makes `owner` own them all.
static bool VisitBatch(const Owners *owners, CeedInt batch, uint32_t owner, bool takes) {
  const Problem *problem = owners->program->problem;
  const CeedInt  first   = batch * owners->program->width;
  const CeedInt  end     = (CeedInt)SizeMin((CeedSize)first + owners->program->width, problem->num_elem);

  for (const Field *field = problem->out.fields; field < problem->out.fields + problem->out.num_fields; field++) {
    const uint32_t *lines = owners->owners[field->vector];

    for (CeedInt position = first; position < end && lines && IsAdded(problem, field); position++) {
      const CeedInt e    = ElementAt(owners->program->order.elements, position),
                    size = RestrictionElemSize(field->rstr, e);

      for (CeedInt c = 0; c < field->rstr->num_comp; c++) {
        for (CeedInt n = 0; n < size; n++) {
          const CeedSize index  = RestrictionIndex(field->rstr, e, c, n);
          const uint32_t holder = lines[index / LINE_SCALARS];

          if (takes) Take(owners, field->vector, index, batch, owner);
          else if (holder >= owners->first_owner && holder != owner) return false;
        }
      }
    }
  }
  return true;
}

// The batches of one colour, in all and in the partition that has most.
typedef struct {
  CeedInt total, most;
} Load;

// Colours batches greedily. Each partition takes all that it can before the next one starts, which keeps long sequences
// of consecutive batches in one colour.
static Load FillColour(const Owners *owners, Colouring *colouring) {
  Load load = {0};

  for (CeedSize partition = 0; partition < ColouringNumPartitions(colouring); partition++) {
    const uint32_t owner = owners->first_owner + (uint32_t)partition;
    const CeedInt  end   = ColouringStart(colouring, partition + 1);
    CeedInt        count = 0;

    for (CeedInt batch = ColouringStart(colouring, partition); batch < end; batch++) {
      if (colouring->colours[batch] != WAITING || !VisitBatch(owners, batch, owner, false)) continue;
      VisitBatch(owners, batch, owner, true);
      colouring->colours[batch] = colouring->num_colours;
      count++;
    }
    load = (Load){load.total + count, CeedIntMax(load.most, count)};
  }
  return load;
}

static Colouring Partition(const ThreadTuning *tuning, CeedInt num_batches, int most_threads) {
  const int      num_threads    = (int)SizeMin(most_threads, num_batches);
  const CeedSize num_partitions = SizeMin(num_batches / tuning->min_partition_batches, MAX_PARTITIONS);
  const CeedSize partitions_per_thread =
      SizeMin(SizeMax(num_partitions / num_threads, 1), tuning->max_partitions_per_thread);

  return (Colouring){num_threads, 1, num_threads > 1 ? (int)partitions_per_thread : 1, .num_batches = num_batches};
}

static int CreateOwners(Colouring *colouring, Owners *owners) {
  const Problem *problem = owners->program->problem;

  if (problem->action == ACTION_APPLY) {
    CEED_CALL(CEED_NEW(problem->ceed, problem->out.num_vectors, &colouring->zeroings));
    colouring->num_zeroings = problem->out.num_vectors;
    owners->zeroings        = colouring->zeroings;
  }
  for (int v = 0; v < problem->out.num_vectors; v++) {
    const CeedSize length = ContestedLength(problem, v);

    if (!length) continue;
    CEED_CALL(CEED_NEW(problem->ceed, DivideUp(length, LINE_SCALARS), &owners->owners[v]));
    if (owners->zeroings) CEED_CALL(ZeroingCreate(problem->ceed, length, colouring->num_batches, &owners->zeroings[v]));
  }
  return CEED_ERROR_SUCCESS;
}

// Gives up, and returns false, once it is clear that bins would be faster.
static bool FillColours(Owners *owners, Colouring *colouring) {
  const ThreadTuning *tuning      = &owners->program->tuning->threads;
  const bool          may_give_up = CanHaveBins(owners->program);
  CeedSize            idle        = 0;  // The batches that threads could have run while they waited for the others.

  for (CeedInt b = 0; b < colouring->num_batches; b++) colouring->colours[b] = WAITING;
  colouring->num_colours = 0;
  for (CeedInt num_waiting = colouring->num_batches; num_waiting > 0; colouring->num_colours++) {
    const Load load = FillColour(owners, colouring);

    num_waiting -= load.total;
    idle += SizeMax(0, (CeedSize)load.most * colouring->num_threads - load.total);
    owners->first_owner += (uint32_t)ColouringNumPartitions(colouring);
    const bool is_poor =
        colouring->num_colours >= tuning->max_colours || (double)idle > tuning->max_idle * colouring->num_batches;

    if (is_poor && may_give_up) return false;
  }
  for (int v = 0; v < colouring->num_zeroings; v++) ZeroingFinish(&colouring->zeroings[v]);
  return true;
}

// With bins, all batches have one colour, and the outputs are zeroed in advance.
static void UseBins(Colouring *colouring) {
  for (int v = 0; v < colouring->num_zeroings; v++) {
    ZeroingFree(&colouring->zeroings[v]);
    colouring->zeroings[v] = (Zeroing){0};
  }
  free(colouring->colours);
  colouring->colours     = NULL;
  colouring->num_colours = 1;
  colouring->has_bins    = true;
}

int ColouringCreate(const Program *program, int num_threads, Colouring *colouring) {
  int            err     = CEED_ERROR_SUCCESS;
  const Problem *problem = program->problem;
  Owners         owners  = {program, .first_owner = 1};

  *colouring = Partition(&program->tuning->threads, program->num_batches, num_threads);
  if (colouring->num_threads == 1) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(problem->ceed, problem->out.num_vectors, &owners.owners));
  CEED_TRY(CreateOwners(colouring, &owners));
  CEED_TRY(CEED_NEW(problem->ceed, program->num_batches, &colouring->colours));
  if (!FillColours(&owners, colouring)) UseBins(colouring);
done:
  for (int v = 0; v < problem->out.num_vectors; v++) free(owners.owners[v]);
  free(owners.owners);
  return err;
}

void ColouringFree(Colouring *colouring) {
  for (int v = 0; v < colouring->num_zeroings; v++) ZeroingFree(&colouring->zeroings[v]);
  free(colouring->zeroings);
  free(colouring->colours);
}
