#include "backends/cpu/schedule.h"

#include <stdlib.h>

#include "core/analysis/index_map.h"

enum { WAITING = -1 };  // In place of a phase.

// There are no more phases than shares, so with this many a claim fits in 32 bits.
enum { MAX_SHARES = 1 << 15 };

// A claim on an entry of an output says which share adds to it in the present phase: it is first_claim + share.
// Smaller numbers are left from earlier phases.
typedef struct {
  const Program *program;
  uint32_t     **claims;  // For each output vector on which elements can meet.
  uint32_t       first_claim;
  Zeroing       *zeroings;  // That are told of the claims; NULL if there are none.
} Claims;

static bool IsAdded(const Problem *problem, const Field *field) {
  if (problem->action == ACTION_APPLY) return true;
  return field->is_active && (problem->action == ACTION_DIAGONAL || problem->action == ACTION_POINT_BLOCK);
}

// The length of the part of a vector in which elements can meet.
static CeedSize ContestedLength(const Problem *problem, int vector) {
  CeedSize length     = 0;
  int      num_fields = 0;
  bool     is_apart   = true;

  for (const Field *field = problem->out.fields; field < problem->out.fields + problem->out.num_fields; field++) {
    if (field->vector != vector || !IsAdded(problem, field)) continue;
    CeedElemRestriction rstr = field->rstr;

    length = SizeMax(length, rstr->l_size);
    is_apart &= RestrictionHasNestedStrides(rstr);
    num_fields++;
  }
  return is_apart && num_fields == 1 ? 0 : length;
}

static void Take(const Claims *claims, int vector, CeedSize index, CeedInt batch, uint32_t claim) {
  claims->claims[vector][index] = claim;
  if (claims->zeroings) ZeroingNote(&claims->zeroings[vector], index, batch, claim, claims->first_claim);
}

// Whether no other share has claimed an entry of the batch. If so, and with `takes`, claims them all.
static bool VisitBatch(const Claims *claims, CeedInt batch, uint32_t claim, bool takes) {
  const Problem *problem = claims->program->problem;
  const CeedInt  first   = batch * claims->program->width;
  const CeedInt  end     = (CeedInt)SizeMin((CeedSize)first + claims->program->width, problem->num_elem);

  for (const Field *field = problem->out.fields; field < problem->out.fields + problem->out.num_fields; field++) {
    const uint32_t *entries = claims->claims[field->vector];

    for (CeedInt e = first; e < end && entries && IsAdded(problem, field); e++) {
      const CeedInt size = RestrictionElemSize(field->rstr, e);

      for (CeedInt c = 0; c < field->rstr->num_comp; c++) {
        for (CeedInt n = 0; n < size; n++) {
          const CeedSize index = RestrictionIndex(field->rstr, e, c, n);

          if (takes) Take(claims, field->vector, index, batch, claim);
          else if (entries[index] >= claims->first_claim && entries[index] != claim) return false;
        }
      }
    }
  }
  return true;
}

// Returns the number of batches that the phase takes. Each share claims all that it can before the next one starts,
// which keeps its batches in long rows.
static CeedInt FillPhase(const Claims *claims, Schedule *schedule) {
  CeedInt count = 0;

  for (CeedSize share = 0; share < ScheduleNumShares(schedule); share++) {
    const uint32_t claim = claims->first_claim + (uint32_t)share;
    const CeedInt  end   = ScheduleStart(schedule, share + 1);

    for (CeedInt batch = ScheduleStart(schedule, share); batch < end; batch++) {
      if (schedule->phases[batch] != WAITING || !VisitBatch(claims, batch, claim, false)) continue;
      VisitBatch(claims, batch, claim, true);
      schedule->phases[batch] = schedule->num_phases;
      count++;
    }
  }
  return count;
}

static Schedule CutIntoShares(const ThreadTuning *tuning, CeedInt num_batches, int most_threads) {
  const int      num_threads = (int)SizeMin(most_threads, num_batches);
  const CeedSize num_shares  = SizeMin(num_batches / tuning->min_partition_batches, MAX_SHARES);
  const CeedSize shares_each = SizeMin(SizeMax(num_shares / num_threads, 1), tuning->max_partitions_per_thread);

  return (Schedule){num_threads, 1, num_threads > 1 ? (int)shares_each : 1, .num_batches = num_batches};
}

static int CreateClaims(Schedule *schedule, Claims *claims) {
  const Problem *problem = claims->program->problem;

  if (problem->action == ACTION_APPLY) {
    CEED_CALL(CEED_NEW(problem->ceed, problem->out.num_vectors, &schedule->zeroings));
    schedule->num_zeroings = problem->out.num_vectors;
    claims->zeroings       = schedule->zeroings;
  }
  for (int v = 0; v < problem->out.num_vectors; v++) {
    const CeedSize length = ContestedLength(problem, v);

    if (!length) continue;
    CEED_CALL(CEED_NEW(problem->ceed, length, &claims->claims[v]));
    if (claims->zeroings) CEED_CALL(ZeroingCreate(problem->ceed, length, schedule->num_batches, &claims->zeroings[v]));
  }
  return CEED_ERROR_SUCCESS;
}

static void FillPhases(Claims *claims, Schedule *schedule) {
  for (CeedInt b = 0; b < schedule->num_batches; b++) schedule->phases[b] = WAITING;
  schedule->num_phases = 0;
  for (CeedInt num_waiting = schedule->num_batches; num_waiting > 0; schedule->num_phases++) {
    num_waiting -= FillPhase(claims, schedule);
    claims->first_claim += (uint32_t)ScheduleNumShares(schedule);
  }
  for (int v = 0; v < schedule->num_zeroings; v++) ZeroingFinish(&schedule->zeroings[v]);
}

int ScheduleCreate(const Program *program, int num_threads, Schedule *schedule) {
  int            err     = CEED_ERROR_SUCCESS;
  const Problem *problem = program->problem;
  Claims         claims  = {program, .first_claim = 1};

  *schedule = CutIntoShares(&program->tuning->threads, program->num_batches, num_threads);
  if (schedule->num_threads == 1) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(problem->ceed, problem->out.num_vectors, &claims.claims));
  CEED_TRY(CreateClaims(schedule, &claims));
  CEED_TRY(CEED_NEW(problem->ceed, program->num_batches, &schedule->phases));
  FillPhases(&claims, schedule);
done:
  for (int v = 0; v < problem->out.num_vectors; v++) free(claims.claims[v]);
  free(claims.claims);
  return err;
}

void ScheduleFree(Schedule *schedule) {
  for (int v = 0; v < schedule->num_zeroings; v++) ZeroingFree(&schedule->zeroings[v]);
  free(schedule->zeroings);
  free(schedule->phases);
}
