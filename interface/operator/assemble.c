#include "interface/operator/assemble.h"

#include <stdlib.h>

#include "interface/operator/run.h"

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
