// No plan writes a vector here: each term is summed apart, and then added. After each write the vectors are reconciled,
// because on a device two vectors that share a host array still have a copy each.
#include "interface/operator/overlap.h"

#include "interface/operator/run.h"
#include "interface/vector/access.h"

static int ReconcilePair(CeedVector a, CeedVector b, bool *has_overlaps) {
  if (!IsObject(b) || a == b || !VectorsOverlap(a, b)) return CEED_ERROR_SUCCESS;
  *has_overlaps = true;
  return MirrorsReconcile(&a->values, &b->values);
}

// One of any two vectors that overlap has borrowed its array, so the others need no search.
static int ReconcileVector(const ApplyVectors *vectors, CeedVector vec, SideIndex index, bool *has_overlaps) {
  CeedOperator op = vectors->op;

  if (!IsObject(vec) || !MirrorIsBorrowed(&vec->values)) return CEED_ERROR_SUCCESS;
  CEED_CALL(ReconcilePair(vec, vectors->out, has_overlaps));
  for (int i = 0; i < op->num_first_writes; i++) CEED_CALL(ReconcilePair(vec, op->first_writes[i].vec, has_overlaps));
  if (index == INPUTS) return CEED_ERROR_SUCCESS;
  CEED_CALL(ReconcilePair(vec, vectors->in, has_overlaps));
  for (int i = 0; i < op->num_terms; i++) {
    const Side *side = &op->terms[i]->sides[INPUTS];

    for (int s = 0; s < side->num_slots; s++) CEED_CALL(ReconcilePair(vec, side->slots[s].vec, has_overlaps));
  }
  return CEED_ERROR_SUCCESS;
}

int ReconcileOverlaps(const ApplyVectors *vectors, bool *has_overlaps) {
  CeedOperator op = vectors->op;

  *has_overlaps = false;
  CEED_CALL(ReconcileVector(vectors, vectors->out, OUTPUTS, has_overlaps));
  CEED_CALL(ReconcileVector(vectors, vectors->in, INPUTS, has_overlaps));
  for (int i = 0; i < op->num_first_writes; i++) {
    CEED_CALL(ReconcileVector(vectors, op->first_writes[i].vec, OUTPUTS, has_overlaps));
  }
  for (int i = 0; i < op->num_terms; i++) {
    const Side *side = &op->terms[i]->sides[INPUTS];

    for (int s = 0; s < side->num_slots; s++)
      CEED_CALL(ReconcileVector(vectors, side->slots[s].vec, INPUTS, has_overlaps));
  }
  return CEED_ERROR_SUCCESS;
}

// Lets overlapping vectors see a write. A host backend needs no help, since it writes the common memory itself.
static int ShareResult(const ApplyVectors *vectors) {
  bool has_overlaps;

  return CeedOf(vectors->op)->backend->side == CEED_MEM_HOST ? CEED_ERROR_SUCCESS
                                                             : ReconcileOverlaps(vectors, &has_overlaps);
}

static int ZeroAndShare(const ApplyVectors *vectors, CeedVector vec) {
  CEED_CALL(ZeroVector(CeedOf(vectors->op), vec));
  return ShareResult(vectors);
}

static int RunAndAdd(const ApplyVectors *vectors, CeedOperator term, const Call *call) {
  const Ceed  ceed = CeedOf(term);
  const Side *side = &term->sides[OUTPUTS];

  CEED_CALL(TermRun(term, call, NULL));
  for (int s = 0; s < side->num_slots; s++) {
    CeedVector  vec = SlotIsActive(&side->slots[s]) ? vectors->out : side->slots[s].vec;
    CeedScalar *values;

    CEED_CALL(VectorAcquire(ceed, vec, ACCESS_UPDATE, &values));
    const int err = AddTarget(ceed, term->outputs[s], values);

    CEED_CALL(FirstError(err, VectorRelease(vec, ACCESS_UPDATE)));
    CEED_CALL(ShareResult(vectors));
  }
  return CEED_ERROR_SUCCESS;
}

static int CopyInput(CeedOperator op, CeedVector in, const CeedScalar **copy) {
  const CeedScalar *values;

  CEED_CALL(VectorAcquire(CeedOf(op), in, ACCESS_READ, &values));
  const int err = CopyToMirror(CeedOf(op), values, op->active_lengths[INPUTS], &op->input_copy, copy);

  return FirstError(err, VectorRelease(in, ACCESS_READ));
}

int ApplyWithOverlaps(const ApplyVectors *vectors, bool zeroes_out, bool zeroes_passive) {
  CeedOperator op   = vectors->op;
  Call         call = {.action = ACTION_APPLY, .in = vectors->in, .sums_apart = true};

  if (vectors->out) CEED_CALL(VectorPrepare(CeedOf(op), vectors->out, zeroes_out ? ACCESS_WRITE : ACCESS_UPDATE));
  if (zeroes_out) CEED_CALL(ZeroAndShare(vectors, vectors->out));
  for (int i = 0; i < op->num_first_writes && zeroes_passive; i++) {
    if (IsObject(op->first_writes[i].vec)) CEED_CALL(ZeroAndShare(vectors, op->first_writes[i].vec));
  }
  if (vectors->in && vectors->out && VectorsOverlap(vectors->in, vectors->out)) {
    CEED_CALL(CopyInput(op, vectors->in, &call.in_copy));
  }
  for (int i = 0; i < op->num_terms; i++) {
    if (!TermIsEmpty(op->terms[i])) CEED_CALL(RunAndAdd(vectors, op->terms[i], &call));
    op->terms[i]->is_setup_done = true;
  }
  op->is_setup_done = true;
  return CEED_ERROR_SUCCESS;
}
