#include "backends/cpu/schedule.h"

#include <stdlib.h>

#include "backends/cpu/transfer.h"

enum { WAITING = -1 };  // In place of a phase.

// A claim on an entry of an output says which thread adds to it in the present phase: it is first_claim + thread.
// Smaller numbers are left from earlier phases.
typedef struct {
  const Program *program;
  uint32_t     **claims;  // For each output vector on which elements can meet.
  uint32_t       first_claim;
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
    is_apart &= IsStretched(rstr) && rstr->l_strides.elem >= (CeedSize)rstr->elem_size * rstr->num_comp;
    num_fields++;
  }
  return is_apart && num_fields == 1 ? 0 : length;
}

// Whether no other thread has claimed an entry of the batch. If so, and with `takes`, claims them all.
static bool VisitBatch(const Claims *claims, CeedInt batch, uint32_t claim, bool takes) {
  const Problem *problem = claims->program->problem;
  const CeedInt  first   = batch * claims->program->width;
  const CeedInt  end     = (CeedInt)SizeMin((CeedSize)first + claims->program->width, problem->num_elem);

  for (const Field *field = problem->out.fields; field < problem->out.fields + problem->out.num_fields; field++) {
    uint32_t *entries = claims->claims[field->vector];

    for (CeedInt e = first; e < end && entries && IsAdded(problem, field); e++) {
      const CeedInt size = RestrictionElemSize(field->rstr, e);

      for (CeedInt c = 0; c < field->rstr->num_comp; c++) {
        for (CeedInt n = 0; n < size; n++) {
          uint32_t *entry = &entries[RestrictionIndex(field->rstr, e, c, n)];

          if (takes) *entry = claim;
          else if (*entry >= claims->first_claim && *entry != claim) return false;
        }
      }
    }
  }
  return true;
}

// The threads take turns to claim their waiting batches, so that none is always the loser.
static void FillPhase(const Claims *claims, Schedule *schedule) {
  const CeedSize num_turns = DivideUp(claims->program->num_batches, schedule->num_threads);

  for (CeedInt turn = 0; turn < num_turns; turn++) {
    for (int t = 0; t < schedule->num_threads; t++) {
      const CeedInt batch = ScheduleStart(schedule, claims->program, t) + turn;

      if (batch >= ScheduleStart(schedule, claims->program, t + 1) || schedule->phases[batch] != WAITING) continue;
      if (!VisitBatch(claims, batch, claims->first_claim + t, false)) continue;
      VisitBatch(claims, batch, claims->first_claim + t, true);
      schedule->phases[batch] = schedule->num_phases;
    }
  }
}

static CeedInt CountBatches(const Program *program, const Schedule *schedule, int thread, int phase) {
  const CeedInt end   = ScheduleStart(schedule, program, thread + 1);
  CeedInt       count = 0;

  for (CeedInt b = ScheduleStart(schedule, program, thread); b < end; b++) count += schedule->phases[b] == phase;
  return count;
}

// A thread that has nothing left would keep the others waiting in this phase, and then idle in the next. So it puts off
// some of its batches. Returns whether there is a next phase.
static bool Balance(const Program *program, Schedule *schedule) {
  const int phase        = schedule->num_phases;
  CeedSize  most_waiting = 0, length = 0;

  for (int t = 0; t < schedule->num_threads; t++) {
    const CeedInt num_waiting = CountBatches(program, schedule, t, WAITING);

    most_waiting = SizeMax(most_waiting, num_waiting);
    if (num_waiting) length = SizeMax(length, CountBatches(program, schedule, t, phase));
  }
  for (int t = 0; t < schedule->num_threads; t++) {
    const CeedInt count  = CountBatches(program, schedule, t, phase);
    CeedSize      excess = SizeMin(SizeMin(count - length, count / 2), most_waiting);

    for (CeedInt b = ScheduleStart(schedule, program, t + 1) - 1; excess > 0; b--) {
      if (schedule->phases[b] == phase) schedule->phases[b] = WAITING, excess--;
    }
  }
  return most_waiting > 0;
}

int ScheduleCreate(const Program *program, int num_threads, Schedule *schedule) {
  int            err     = CEED_ERROR_SUCCESS;
  const Problem *problem = program->problem;
  Claims         claims  = {program, NULL, 1};

  *schedule = (Schedule){(int)SizeMin(num_threads, program->num_batches), 1, NULL};
  if (schedule->num_threads == 1) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(problem->ceed, problem->out.num_vectors, &claims.claims));
  for (int v = 0; v < problem->out.num_vectors; v++) {
    const CeedSize length = ContestedLength(problem, v);

    if (length) CEED_TRY(CEED_NEW(problem->ceed, length, &claims.claims[v]));
  }
  CEED_TRY(CEED_NEW(problem->ceed, program->num_batches, &schedule->phases));
  for (CeedInt b = 0; b < program->num_batches; b++) schedule->phases[b] = WAITING;
  schedule->num_phases = 0;
  for (bool goes_on = true; goes_on; schedule->num_phases++) {
    FillPhase(&claims, schedule);
    goes_on = Balance(program, schedule);
    claims.first_claim += schedule->num_threads;
  }
done:
  for (int v = 0; v < problem->out.num_vectors; v++) free(claims.claims[v]);
  free(claims.claims);
  return err;
}
