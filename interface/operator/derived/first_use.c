#include "interface/operator/derived/first_use.h"

#include <math.h>
#include <stdlib.h>

#include "core/attachment.h"
#include "core/profile/timer.h"
#include "interface/operator/derived/dual.h"
#include "interface/operator/derived/trial.h"
#include "interface/operator/plan.h"
#include "interface/operator/run.h"
#include "interface/qfunction/qfunction.h"
#include "interface/vector/create.h"

// Near zero, a residual may be all rounding, or hide a wrong coefficient. So the state is moved by up to three steps,
// each the square root of the last, until the two results agree to a hundredth of the step.
enum { NUM_STEPS = 3, STEP_PER_TOLERANCE = 100 };

typedef struct {
  Attachment   attachment;
  CeedOperator residual;  // NULL once the check has passed.
  CeedVector   state;
  size_t       context_size;
  uint64_t     zero_version;  // If the check has passed only at a state of zero: that vector's `state` then, plus one.
} Check;

static void DestroyCheck(Attachment *attachment) {
  Check *check = (Check *)attachment;

  ObjectRelease(check->residual);
  ObjectRelease(check->state);
  free(check);
}

int ScheduleFirstUseCheck(CeedQFunction jacobian, CeedOperator residual, CeedVector state) {
  Check *check;

  CEED_CALL(CEED_NEW(CeedOf(residual), 1, &check));
  *check = (Check){
      .residual = ObjectRetain(residual), .state = ObjectRetain(state), .context_size = QFunctionContextSize(jacobian)};
  AttachmentPublish(jacobian, &check->attachment, DestroyCheck);
  return CEED_ERROR_SUCCESS;
}

// Gives the term's active output on the host, and writes none of its passive ones.
static int Evaluate(CeedOperator term, CeedVector in, const CeedScalar **values) {
  const Side *inputs = &term->sides[INPUTS];
  Slot       *active = term->sides[OUTPUTS].slots;

  for (const Slot *slot = inputs->slots; slot < inputs->slots + inputs->num_slots; slot++)
    CEED_CALL(SlotCheckVector(CeedOf(term), slot, SlotIsActive(slot) ? in : slot->vec));
  CEED_CALL(OperatorPlanApply(&(ApplyVectors){.op = term}, false));
  for (int i = 0; i < term->sides[OUTPUTS].num_slots; i++) term->outputs[i].overwrite = false;
  CEED_CALL(TermRun(term, &(Call){.action = ACTION_APPLY, .in = in, .sums_apart = true}, NULL));
  while (!SlotIsActive(active)) active++;
  return MirrorAccess(&active->stand_in, CEED_MEM_HOST, ACCESS_READ, values);
}

static int Compare(const Check *check, double largest, CeedOperator values, CeedVector trial) {
  double step = sqrt(CEED_EPSILON), difference = 0;

  // A state other than zero is first taken as it is, since the residual may allow none near it.
  for (int i = largest > 0 ? -1 : 0; i < NUM_STEPS; i++) {
    const CeedScalar *actual, *expected;

    if (i > 0) step = sqrt(step);
    CEED_CALL(SetTrial(check->state, i < 0 ? 0 : step * (1 + largest), trial));
    CEED_CALL(Evaluate(values, trial, &actual));
    CEED_CALL(Evaluate(check->residual, trial, &expected));
    difference = RelativeDifference(values->active_lengths[OUTPUTS], actual, expected);
    if (difference <= step / STEP_PER_TOLERANCE) return CEED_ERROR_SUCCESS;
  }
  return CEED_RAISE(CeedOf(values), CEED_ERROR_BACKEND,
                    "On dual numbers, the source of QFunction \"%s\" gives values that are off by %.0e. To be "
                    "differentiated, it must be the source that was compiled, with the same macros; it must read its "
                    "context only through a cast to the context's type, and never a CeedScalar as another type",
                    QFunctionName(check->residual->qf), difference);
}

static int RunCheck(Check *check, double largest) {
  Side        *outputs = &check->residual->sides[OUTPUTS];
  CeedOperator values  = NULL;
  CeedVector   trial   = NULL;
  Timer        timer;
  int          err;

  TimerStart(&timer, CeedOf(check->residual), (EventKey){EVENT_SETUP, "Checking a Jacobian", "", 0});
  CEED_TRY(TermCreateValues(check->residual, &values));
  CEED_TRY(VectorCreate(CeedOf(values), check->state->length, &trial));
  CEED_TRY(Compare(check, largest, values, trial));
done:
  for (int i = 0; i < outputs->num_slots; i++) MirrorClear(&outputs->slots[i].stand_in);
  ObjectRelease(values);
  ObjectRelease(trial);
  return TimerStop(&timer, err);
}

// Newton's method often starts at zero, where no nonlinear term shows. So the first other state is checked too.
static int CheckAtState(Check *check) {
  double largest;

  if (check->zero_version == check->state->state + 1) return CEED_ERROR_SUCCESS;
  CEED_CALL(LargestMagnitude(check->state, &largest));
  if (largest > 0 || !check->zero_version) CEED_CALL(RunCheck(check, largest));
  check->zero_version = check->state->state + 1;
  return largest > 0 ? ObjectDestroy(&check->residual) : CEED_ERROR_SUCCESS;
}

int TermCheckDerivative(CeedOperator term) {
  Check *check = NULL;

  for (CeedQFunction qf = term->qf; qf->source.has_duals && !check; qf = qf->source.parent)
    check = AttachmentFirst(qf, DestroyCheck);
  if (!check) return CEED_ERROR_SUCCESS;
  CEED_REQUIRE(CeedOf(term), QFunctionContextSize(term->qf) == check->context_size, CEED_ERROR_INCOMPATIBLE,
               "The context of \"%s\" has %zu bytes, and had %zu when the Jacobian was made; its size must not change",
               OperatorName(term), QFunctionContextSize(term->qf), check->context_size);
  if (!check->residual) return CEED_ERROR_SUCCESS;
  return TermIsEmpty(check->residual) ? ObjectDestroy(&check->residual) : CheckAtState(check);
}
