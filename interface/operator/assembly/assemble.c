#include "interface/operator/assembly/assemble.h"

#include <stdlib.h>

#include "interface/operator/plan.h"
#include "interface/operator/run.h"
#include "interface/restriction/create.h"
#include "interface/vector/access.h"
#include "interface/vector/create.h"

bool LeafIsActiveAtPoints(CeedOperator leaf) {
  for (const Side *side = leaf->sides; side < leaf->sides + NUM_SIDES; side++) {
    for (int group = 0; group < side->list.num_groups; group++) {
      if (side->list.groups[group].rstr->type == CEED_RESTRICTION_POINTS) return true;
    }
  }
  return false;
}

static bool Contributes(CeedOperator leaf) { return !LeafIsEmpty(leaf) && LeafHasMatrix(leaf); }

static int CheckInput(Ceed ceed, const Slot *slot, CeedVector result) {
  CEED_CALL(SlotCheckVector(ceed, slot, slot->vec));
  CEED_REQUIRE(ceed, !VectorsOverlap(slot->vec, result), CEED_ERROR_INCOMPATIBLE,
               "The vector to assemble into is also that of field \"%s\", or overlaps it; they must differ",
               slot->field_name);
  return VectorCheckAccess(slot->vec, ACCESS_READ);
}

static int Prepare(CeedOperator leaf, Action action, CeedVector result) {
  const Side *side = &leaf->sides[INPUTS];

  if (action != ACTION_JACOBIAN) CEED_CALL(LeafRefreshJacobian(leaf));
  CeedVector stored = action == ACTION_JACOBIAN ? NULL : LeafStoredJacobian(leaf);

  if (stored) {
    CEED_CALL(CheckInput(CeedOf(leaf), &(Slot){.vec = stored, .field_name = "assembled QFunction"}, result));
  } else {
    for (const Slot *slot = side->slots; slot < side->slots + side->num_slots; slot++) {
      if (!SlotIsActive(slot)) CEED_CALL(CheckInput(CeedOf(leaf), slot, result));
    }
  }
  return LeafPlan(leaf, action, stored || action == ACTION_JACOBIAN ? leaf->jacobian_layout : NULL);
}

// The diagonals add. The first plan to run may also do the zeroing.
static int AddLeaves(CeedOperator op, Call call) {
  for (int i = 0; i < op->num_leaves; i++) {
    CeedOperator leaf = op->leaves[i];

    if (!Contributes(leaf)) continue;
    if (call.target.overwrite && !leaf->solvers[call.action].plan->overwrites) {
      CEED_CALL(ZeroTarget(CeedOf(op), call.target, 0));
      call.target.overwrite = false;
    }
    CEED_CALL(LeafRun(leaf, &call, LeafStoredJacobian(leaf)));
    call.target.overwrite = false;
  }
  return call.target.overwrite ? ZeroTarget(CeedOf(op), call.target, 0) : CEED_ERROR_SUCCESS;
}

// Each leaf stores its own stretch of the matrix, so only what no plan writes needs zeroing.
static int StoreLeaves(CeedOperator op, Call call) {
  for (int i = 0; i < op->num_leaves; i++) {
    CeedOperator   leaf = op->leaves[i];
    const CeedSize end  = call.offset + LeafCountEntries(leaf);

    if (Contributes(leaf)) CEED_CALL(LeafRun(leaf, &call, LeafStoredJacobian(leaf)));
    else CEED_CALL(ZeroTarget(CeedOf(op), (Target){.data = call.target.data, .length = end}, call.offset));
    call.offset = end;
  }
  return ZeroTarget(CeedOf(op), call.target, call.offset);
}

static int StoreJacobian(CeedOperator leaf, Call call) {
  if (leaf->is_at_points) CEED_CALL(ZeroTarget(CeedOf(leaf), call.target, 0));  // Some points may be in no element.
  return LeafIsEmpty(leaf) ? CEED_ERROR_SUCCESS : LeafRun(leaf, &call, NULL);
}

int OperatorAssemble(CeedOperator op, Action action, CeedVector result, bool adds) {
  const Access access = adds ? ACCESS_UPDATE : ACCESS_WRITE;
  Call         call   = {.action = action, .out = result, .target = {.length = result->length, .overwrite = !adds}};

  CEED_CALL(VectorPrepare(CeedOf(op), result, access));  // A result that cannot fit is refused before any planning.
  for (int i = 0; i < op->num_leaves; i++) {
    if (Contributes(op->leaves[i])) CEED_CALL(Prepare(op->leaves[i], action, result));
    op->leaves[i]->is_setup_done = true;
  }
  op->is_setup_done = true;
  CEED_CALL(VectorAcquire(CeedOf(op), result, access, &call.target.data));
  const int err = action == ACTION_JACOBIAN ? StoreJacobian(op, call)
                  : action == ACTION_MATRIX ? StoreLeaves(op, call)
                                            : AddLeaves(op, call);

  return FirstError(err, VectorRelease(result, access));
}

int LeafCreateJacobianLayout(CeedOperator leaf, CeedElemRestriction *layout) {
  const Ceed     ceed     = CeedOf(leaf);
  const CeedInt  in_size  = leaf->sides[INPUTS].list.active_size;
  const CeedInt  out_size = leaf->sides[OUTPUTS].list.active_size;
  const CeedSize size     = SizeProduct(in_size, out_size);

  CEED_REQUIRE(ceed, size > 0, CEED_ERROR_BACKEND, "The operator \"%s\" has no active %s; assembly needs one",
               OperatorName(leaf), SideName(in_size ? OUTPUTS : INPUTS));
  CEED_REQUIRE(ceed, size <= INT32_MAX, CEED_ERROR_DIMENSION,
               "The active inputs and outputs have sizes %d and %d; their product must fit a CeedInt", in_size,
               out_size);
  if (leaf->is_at_points) return RestrictionCreateAtSamePoints(leaf->points, (CeedInt)size, layout);
  return RestrictionCreateBackendStrided(ceed, leaf->num_elem, leaf->num_points, (CeedInt)size, layout);
}

static int EnsureLayout(CeedOperator leaf) {
  CEED_REQUIRE(CeedOf(leaf), !LeafIsActiveAtPoints(leaf), CEED_ERROR_BACKEND,
               "The operator \"%s\" has an active field on a restriction at points; each must have a basis",
               OperatorName(leaf));
  return leaf->jacobian_layout ? CEED_ERROR_SUCCESS : LeafCreateJacobianLayout(leaf, &leaf->jacobian_layout);
}

int LeafEvaluateJacobian(CeedOperator leaf, CeedVector *values) {
  int        err   = CEED_ERROR_SUCCESS;
  CeedVector fresh = NULL;

  CEED_TRY(EnsureLayout(leaf));
  CEED_TRY(VectorCreate(CeedOf(leaf), leaf->jacobian_layout->l_size, &fresh));
  CEED_TRY(OperatorAssemble(leaf, ACTION_JACOBIAN, fresh, false));
  *values = ObjectRetain(fresh);
done:
  ObjectRelease(fresh);
  return err;
}

int LeafUpdateJacobian(CeedOperator leaf) {
  CEED_CALL(EnsureLayout(leaf));
  CEED_CALL(LeafEnsureJacobianCache(leaf));
  JacobianCache *cache = leaf->jacobian_cache;

  if (!cache->values) {
    CEED_CALL(LeafEvaluateJacobian(leaf, &cache->values));
    cache->layout = ObjectRetain(leaf->jacobian_layout);
  } else if (!cache->is_reused || cache->is_outdated) {
    cache->is_outdated = true;  // In case this fails half way.
    CEED_CALL(OperatorAssemble(leaf, ACTION_JACOBIAN, cache->values, false));
  }
  cache->is_outdated = false;
  return CEED_ERROR_SUCCESS;
}

// Points move without notice, so an operator at points is always assembled from its current data.
int LeafRefreshJacobian(CeedOperator leaf) {
  const JacobianCache *cache = leaf->jacobian_cache;

  return cache && !leaf->is_at_points && (cache->values || cache->is_reused) ? LeafUpdateJacobian(leaf)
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
  CEED_CALL(CEED_NEW(ceed, count, &fresh_rows));
  const int err = CEED_NEW(ceed, count, cols);

  if (err) {
    free(fresh_rows);
    return err;
  }
  *rows        = fresh_rows;
  *num_entries = count;
  return CEED_ERROR_SUCCESS;
}
