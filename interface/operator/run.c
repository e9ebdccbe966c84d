#include "interface/operator/run.h"

#include "interface/operator/profile.h"
#include "interface/qfunction/apply.h"
#include "interface/vector/access.h"
#include "interface/vector/interleaved.h"

int SlotCheckVector(Ceed ceed, const Slot *slot, CeedVector vec) {
  const char *kind = SlotIsActive(slot) ? "active" : "passive";

  CEED_REQUIRE(ceed, IsObject(vec), CEED_ERROR_DIMENSION, "Field \"%s\" has no %s vector; it needs one of length %td",
               slot->field_name, kind, slot->length);
  CEED_REQUIRE(ceed, vec->length >= slot->length, CEED_ERROR_DIMENSION,
               "The %s vector of field \"%s\" has length %td; it must have at least %td", kind, slot->field_name,
               vec->length, slot->length);
  return CEED_ERROR_SUCCESS;
}

int SlotCheckValues(CeedOperator term, const Slot *slot, CeedVector vec) {
  CEED_REQUIRE(CeedOf(vec), VectorHasValues(vec), CEED_ERROR_BACKEND,
               "The %s vector of field \"%s\" of operator \"%s\" has no valid data; set it first, as with "
               "CeedVectorSetValue or CeedVectorSetArray",
               SlotIsActive(slot) ? "active" : "passive", slot->field_name, OperatorName(term));
  return CEED_ERROR_SUCCESS;
}

static int Update(Ceed ceed, VectorUpdate update) {
  update.step = 1;
  return update.count > 0 ? ceed->backend->vector.update(ceed, &update) : CEED_ERROR_SUCCESS;
}

int ZeroTarget(Ceed ceed, Target target, CeedSize start) {
  return Update(ceed,
                (VectorUpdate){.kind = UPDATE_FILL, .start = start, .count = target.length - start, .w = target.data});
}

int ZeroVector(Ceed ceed, CeedVector vec) {
  Target target = {.length = vec->length};

  CEED_CALL(VectorAcquire(ceed, vec, ACCESS_WRITE, &target.data));
  const int err = ZeroTarget(ceed, target, 0);

  return FirstError(err, VectorRelease(vec, ACCESS_WRITE));
}

int AddTarget(Ceed ceed, Target addend, CeedScalar *sum) {
  return Update(
      ceed,
      (VectorUpdate){.kind = UPDATE_AXPBY, .count = addend.length, .alpha = 1, .beta = 1, .x = addend.data, .w = sum});
}

static int ReserveMirror(Ceed ceed, CeedSize length, Mirror *mirror, CeedScalar **data) {
  return MirrorAsScratch(mirror, ceed, ceed->backend->side, (size_t)length * sizeof **data, data);
}

int CopyToMirror(Ceed ceed, const CeedScalar *values, CeedSize length, Mirror *mirror, const CeedScalar **copy) {
  CeedScalar *data;

  CEED_CALL(ReserveMirror(ceed, length, mirror, &data));
  *copy = data;
  return Update(ceed, (VectorUpdate){.kind = UPDATE_COPY, .count = length, .x = values, .w = data});
}

static int Lock(Ceed ceed, Slot *slot, CeedVector vec, Access access, void *address) {
  CEED_CALL(VectorAcquire(ceed, vec, access, address));
  slot->locked = vec;
  slot->access = access;
  return CEED_ERROR_SUCCESS;
}

static int Unlock(Side *side) {
  int err = CEED_ERROR_SUCCESS;

  for (Slot *slot = side->slots; slot < side->slots + side->num_slots; slot++) {
    if (slot->locked) err = FirstError(err, VectorRelease(slot->locked, slot->access));
    slot->locked = NULL;
  }
  return err;
}

// A passive output that is also the call's `out` is summed apart, because a plan takes its outputs to be distinct.
static int BindOutputs(CeedOperator term, const Call *call) {
  const Ceed ceed = CeedOf(term);
  Side      *side = &term->sides[OUTPUTS];

  for (int i = 0; i < side->num_slots; i++) {
    Slot   *slot   = &side->slots[i];
    Target *target = &term->outputs[i];

    if (call->sums_apart || slot->vec == call->out) {
      target->length = slot->length;
      CEED_CALL(ReserveMirror(ceed, slot->length, &slot->stand_in, &target->data));
      CEED_CALL(ZeroTarget(ceed, *target, 0));
    } else if (SlotIsActive(slot)) {
      target->data   = call->target.data;
      target->length = call->target.length;
    } else {
      target->length = slot->vec->length;
      CEED_CALL(Lock(ceed, slot, slot->vec, target->overwrite ? ACCESS_WRITE : ACCESS_UPDATE, &target->data));
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int FinishOutputs(CeedOperator term, const Call *call) {
  const Side *side = &term->sides[OUTPUTS];

  for (int i = 0; i < side->num_slots; i++) {
    Target *target = &term->outputs[i];

    target->overwrite = false;
    if (side->slots[i].vec == call->out) CEED_CALL(AddTarget(CeedOf(term), *target, call->target.data));
  }
  return CEED_ERROR_SUCCESS;
}

// The target through which this run writes `vec`, or NULL.
static const Target *FindTarget(CeedOperator term, const Call *call, CeedVector vec) {
  const Side *side = &term->sides[OUTPUTS];

  if (vec == call->out) return &call->target;
  for (int i = 0; i < side->num_slots; i++) {
    if (side->slots[i].locked == vec) return &term->outputs[i];
  }
  return NULL;
}

static bool IsInterleavable(const Plan *plan, int vector) {
  return plan->interleaving.num_batches && vector == plan->interleaved_vector;
}

// This comes last, when any other slot that has the same vector holds its lock.
static int BindInterleavable(CeedOperator term, const Plan *plan, Operands *operands) {
  const int i = plan->interleaved_vector;

  if (!plan->interleaving.num_batches || term->inputs[i]) return CEED_ERROR_SUCCESS;
  Slot *slot = &term->sides[INPUTS].slots[i];

  CEED_CALL(VectorAcquireInterleaved(CeedOf(term), slot->vec, plan->interleaving, &term->inputs[i],
                                     &operands->is_interleaved));
  slot->locked = slot->vec;
  slot->access = ACCESS_READ;
  return CEED_ERROR_SUCCESS;
}

// An input that the run also writes is read from a copy.
static int BindInputs(CeedOperator term, const Call *call, const Plan *plan) {
  const Problem *problem = plan->problem;
  Side          *side    = &term->sides[INPUTS];

  for (int i = 0; i < side->num_slots; i++) {
    Slot      *slot = &side->slots[i];
    CeedVector vec  = SlotIsActive(slot) ? call->in : slot->vec;

    term->inputs[i] = SlotIsActive(slot) ? call->in_copy : NULL;
    if (term->inputs[i] || !vec) continue;
    if (i < side->list.num_vectors && ReadsAssembledQFunction(problem)) continue;
    const Target *written = FindTarget(term, call, vec);

    if (written) CEED_CALL(CopyToMirror(problem->ceed, written->data, slot->length, &slot->stand_in, &term->inputs[i]));
    else if (!IsInterleavable(plan, i)) CEED_CALL(Lock(problem->ceed, slot, vec, ACCESS_READ, &term->inputs[i]));
  }
  return CEED_ERROR_SUCCESS;
}

static int RunPlan(const CachedPlan *cached, CeedVector assembled_qf, Operands *operands) {
  const Problem *problem = cached->problem;

  if (assembled_qf) {
    CEED_CALL(VectorAcquire(problem->ceed, assembled_qf, ACCESS_READ, &operands->assembled_qf));
    const int err = PlanRun(cached->plan, operands);

    return FirstError(err, VectorRelease(assembled_qf, ACCESS_READ));
  }
  const CeedMemType side = cached->plan->runs_host_context ? CEED_MEM_HOST : problem->ceed->backend->side;

  CEED_CALL(QFunctionAcquireContext(problem->qf, side, &operands->context));
  const int err = PlanRun(cached->plan, operands);

  return FirstError(err, QFunctionReleaseContext(problem->qf));
}

int TermRun(CeedOperator term, const Call *call, CeedVector assembled_qf) {
  const CachedPlan *cached   = &term->plans[call->action];
  const bool        is_apply = call->action == ACTION_APPLY;
  int               err      = CEED_ERROR_SUCCESS;
  Operands          operands = {
               .inputs = term->inputs, .result_offset = call->offset, .share = call->share, .name = OperatorName(term)};
  Timer timer;

  TermStartTimer(term, call->action, &timer);
  if (is_apply) {
    CEED_TRY(BindOutputs(term, call));
    operands.outputs = term->outputs;
    operands.packed  = term->packing.arrays;
  } else {
    operands.result = call->target;
  }
  CEED_TRY(BindInputs(term, call, cached->plan));
  CEED_TRY(BindInterleavable(term, cached->plan, &operands));
  if (term->points) operands.coordinates = term->inputs[cached->problem->in.num_vectors];
  CEED_TRY(RunPlan(cached, assembled_qf, &operands));
  if (is_apply) CEED_TRY(FinishOutputs(term, call));
done:
  err = FirstError(err, Unlock(&term->sides[INPUTS]));
  return TimerStop(&timer, FirstError(err, Unlock(&term->sides[OUTPUTS])));
}
