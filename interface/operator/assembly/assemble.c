#include "interface/operator/assembly/assemble.h"

#include <stdlib.h>

#include "interface/operator/derived/first_use.h"
#include "interface/operator/graph.h"
#include "interface/operator/plan.h"
#include "interface/operator/profile.h"
#include "interface/operator/run.h"
#include "interface/restriction/create.h"
#include "interface/vector/access.h"
#include "interface/vector/create.h"

bool TermIsActiveAtPoints(CeedOperator term) {
  for (const Side *side = term->sides; side < term->sides + NUM_SIDES; side++) {
    for (int group = 0; group < side->list.num_groups; group++) {
      if (side->list.groups[group].rstr->type == CEED_RESTRICTION_POINTS) return true;
    }
  }
  return false;
}

static bool Contributes(CeedOperator term) { return !TermIsEmpty(term) && TermHasMatrix(term); }

static int CheckInput(CeedOperator term, const Slot *slot, CeedVector result) {
  const Ceed ceed = CeedOf(term);

  CEED_CALL(SlotCheckVector(ceed, slot, slot->vec));
  CEED_REQUIRE(ceed, !VectorsOverlap(slot->vec, result), CEED_ERROR_INCOMPATIBLE,
               "The vector to assemble into is also that of field \"%s\", or overlaps it; they must differ",
               slot->field_name);
  CEED_CALL(VectorCheckLock(slot->vec, ACCESS_READ));
  return SlotCheckValues(term, slot, slot->vec);
}

static int Prepare(CeedOperator term, Action action, CeedVector result) {
  const Side *side = &term->sides[INPUTS];

  if (action != ACTION_QFUNCTION) CEED_CALL(TermRefreshAssembled(term));
  CeedVector stored = action == ACTION_QFUNCTION ? NULL : TermAssembledValues(term);

  if (stored) {
    CEED_CALL(CheckInput(term, &(Slot){.vec = stored, .field_name = "assembled QFunction"}, result));
  } else {
    for (const Slot *slot = side->slots; slot < side->slots + side->num_slots; slot++) {
      if (!SlotIsActive(slot)) CEED_CALL(CheckInput(term, slot, result));
    }
    CEED_CALL(TermCheckDerivative(term));
  }
  return TermPlan(term, action, stored || action == ACTION_QFUNCTION ? term->assembled_layout : NULL);
}

// The terms' diagonals add up in one vector. The first plan to run may also do the zeroing.
static int AddTerms(CeedOperator op, Call call) {
  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator term = op->terms[i];

    if (!Contributes(term)) continue;
    if (call.target.overwrite && !term->plans[call.action].plan->overwrites) {
      CEED_CALL(ZeroTarget(CeedOf(op), call.target, 0));
      call.target.overwrite = false;
    }
    CEED_CALL(TermRun(term, &call, TermAssembledValues(term)));
    call.target.overwrite = false;
  }
  return call.target.overwrite ? ZeroTarget(CeedOf(op), call.target, 0) : CEED_ERROR_SUCCESS;
}

static int AddTermsSideBySide(CeedOperator op, Call call) {
  if (OperatorGraphObjection(op, call.action)) return AddTerms(op, call);
  CEED_CALL(OperatorBeginGraph(op, call.action));
  return OperatorEndGraph(op, call.action, AddTerms(op, call));
}

// Each term stores its own range of the matrix, so only what no plan writes needs zeroing.
static int StoreTerms(CeedOperator op, Call call) {
  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator   term = op->terms[i];
    const CeedSize end  = call.offset + TermCountEntries(term);

    if (Contributes(term)) CEED_CALL(TermRun(term, &call, TermAssembledValues(term)));
    else CEED_CALL(ZeroTarget(CeedOf(op), (Target){.data = call.target.data, .length = end}, call.offset));
    call.offset = end;
  }
  return ZeroTarget(CeedOf(op), call.target, call.offset);
}

static int StoreAssembled(CeedOperator term, Call call) {
  if (term->is_at_points) CEED_CALL(ZeroTarget(CeedOf(term), call.target, 0));  // Some points may be in no element.
  return TermIsEmpty(term) ? CEED_ERROR_SUCCESS : TermRun(term, &call, NULL);
}

static int Assemble(CeedOperator op, Action action, CeedVector result, bool adds) {
  const Access access = adds ? ACCESS_UPDATE : ACCESS_WRITE;
  Call         call   = {.action = action, .out = result, .target = {.length = result->length, .overwrite = !adds}};

  CEED_CALL(VectorPrepare(CeedOf(op), result, access));  // A result that cannot fit is refused before any planning.
  for (int i = 0; i < op->num_terms; i++) {
    if (Contributes(op->terms[i])) CEED_CALL(Prepare(op->terms[i], action, result));
    op->terms[i]->is_setup_done = true;
  }
  op->is_setup_done = true;
  CEED_CALL(VectorAcquire(CeedOf(op), result, access, &call.target.data));
  const int err = action == ACTION_QFUNCTION ? StoreAssembled(op, call)
                  : action == ACTION_MATRIX  ? StoreTerms(op, call)
                                             : AddTermsSideBySide(op, call);

  return FirstError(err, VectorRelease(result, access));
}

int OperatorAssemble(CeedOperator op, Action action, CeedVector result, bool adds) {
  Timer timer;

  OperatorStartTimer(op, action, &timer);
  timer.tally.bytes = (double)result->length * sizeof(CeedScalar);
  return TimerStop(&timer, Assemble(op, action, result, adds));
}

int TermCreateAssembledLayout(CeedOperator term, CeedElemRestriction *layout) {
  const Ceed     ceed     = CeedOf(term);
  const CeedInt  in_size  = term->sides[INPUTS].list.active_size;
  const CeedInt  out_size = term->sides[OUTPUTS].list.active_size;
  const CeedSize size     = SizeProduct(in_size, out_size);

  CEED_REQUIRE(ceed, size > 0, CEED_ERROR_BACKEND, "The operator \"%s\" has no active %s; assembly needs one",
               OperatorName(term), SideName(in_size ? OUTPUTS : INPUTS));
  CEED_REQUIRE(ceed, size <= INT32_MAX, CEED_ERROR_DIMENSION,
               "The active inputs and outputs have sizes %d and %d; their product must fit a CeedInt", in_size,
               out_size);
  if (term->is_at_points) return RestrictionCreateAtSamePoints(term->points, (CeedInt)size, layout);
  return RestrictionCreateBackendStrided(ceed, term->num_elem, term->num_points, (CeedInt)size, layout);
}

static int EnsureLayout(CeedOperator term) {
  CEED_REQUIRE(CeedOf(term), !TermIsActiveAtPoints(term), CEED_ERROR_BACKEND,
               "The operator \"%s\" has an active field on a restriction at points; each must have a basis",
               OperatorName(term));
  return term->assembled_layout ? CEED_ERROR_SUCCESS : TermCreateAssembledLayout(term, &term->assembled_layout);
}

int TermEvaluateAssembled(CeedOperator term, CeedVector *values) {
  int        err   = CEED_ERROR_SUCCESS;
  CeedVector fresh = NULL;

  CEED_TRY(EnsureLayout(term));
  CEED_TRY(VectorCreate(CeedOf(term), term->assembled_layout->l_size, &fresh));
  CEED_TRY(OperatorAssemble(term, ACTION_QFUNCTION, fresh, false));
  *values = ObjectRetain(fresh);
done:
  ObjectRelease(fresh);
  return err;
}

int TermUpdateAssembled(CeedOperator term) {
  CEED_CALL(EnsureLayout(term));
  CEED_CALL(TermEnsureAssembledCache(term));
  AssembledCache *cache = term->assembled_cache;

  if (!cache->values) {
    CEED_CALL(TermEvaluateAssembled(term, &cache->values));
    cache->layout = ObjectRetain(term->assembled_layout);
  } else if (!cache->is_reused || cache->is_outdated) {
    cache->is_outdated = true;  // The values stay outdated if assembly fails half way.
    CEED_CALL(OperatorAssemble(term, ACTION_QFUNCTION, cache->values, false));
  }
  cache->is_outdated = false;
  return CEED_ERROR_SUCCESS;
}

// Points move without notice, so an operator at points is always assembled from its current data.
int TermRefreshAssembled(CeedOperator term) {
  const AssembledCache *cache = term->assembled_cache;

  return cache && !term->is_at_points && (cache->values || cache->is_reused) ? TermUpdateAssembled(term)
                                                                             : CEED_ERROR_SUCCESS;
}

int RequireIntIndices(CeedOperator op) {
  const CeedSize length = SizeMax(op->active_lengths[INPUTS], op->active_lengths[OUTPUTS]);

  CEED_REQUIRE(CeedOf(op), length - 1 <= INT32_MAX, CEED_ERROR_DIMENSION,
               "An active vector has length %td; rows and columns are CeedInt, which ends at %d", length, INT32_MAX);
  return CEED_ERROR_SUCCESS;
}

int CreateIndexArrays(Ceed ceed, CeedSize count, CeedSize *num_entries, CeedInt **rows, CeedInt **cols) {
  CeedInt *fresh_rows;

  CEED_REQUIRE_POINTER(ceed, num_entries);
  CEED_REQUIRE_POINTER(ceed, rows);
  CEED_REQUIRE_POINTER(ceed, cols);
  CEED_CALL(CEED_NEW_ALIGNED(ceed, count, &fresh_rows));
  const int err = CEED_NEW_ALIGNED(ceed, count, cols);

  if (err) {
    free(fresh_rows);
    return err;
  }
  *rows        = fresh_rows;
  *num_entries = count;
  return CEED_ERROR_SUCCESS;
}
