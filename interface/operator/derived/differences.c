// Compares any Jacobian with central differences of its residual.
#include <ceed/sumac.h>
#include <math.h>

#include "interface/operator/apply.h"
#include "interface/operator/derived/trial.h"
#include "interface/operator/ready.h"
#include "interface/vector/access.h"
#include "interface/vector/create.h"

// The first step balances truncation and rounding where lengths are near one. The others serve finer scales.
enum { NUM_STEPS = 8, STEP_RATIO = 8 };

enum { TRIAL, PRODUCT, AHEAD, BEHIND, NUM_VECTORS };

typedef struct {
  CeedOperator residual, jacobian;
  CeedVector   state, vectors[NUM_VECTORS];
} Comparison;

static int ApplyNear(const Comparison *comparison, double step, int result) {
  CEED_CALL(SetTrial(comparison->state, step, comparison->vectors[TRIAL]));
  return OperatorApply(comparison->residual, comparison->vectors[TRIAL], comparison->vectors[result]);
}

// A step that takes the residual out of its domain tells nothing, and has an infinite error.
static double ErrorOfStep(CeedSize length, double step, const CeedScalar *product, CeedScalar *ahead,
                          const CeedScalar *behind) {
  for (CeedSize i = 0; i < length; i++) {
    ahead[i] = (CeedScalar)((ahead[i] - behind[i]) / (2 * step));
    if (!isfinite(ahead[i])) return INFINITY;
  }
  return RelativeDifference(length, product, ahead);
}

static int ApplyOnBothSides(const Comparison *comparison, double step) {
  CEED_CALL(ApplyNear(comparison, step, AHEAD));
  return ApplyNear(comparison, -step, BEHIND);
}

// A QFunction may refuse a state outside its domain. After any other error, such as a driver's, the applies run again
// with the caller's handler.
static int ApplyIfInDomain(const Comparison *comparison, double step, bool *is_in_domain) {
  const Ceed             ceed    = CeedOf(comparison->residual);
  const CeedErrorHandler handler = SilenceErrors(ceed);

  ceed->qfunction_has_failed = false;
  const int code             = ApplyOnBothSides(comparison, step);

  ceed->error_handler = handler;
  *is_in_domain       = !ceed->qfunction_has_failed;
  return code && *is_in_domain ? ApplyOnBothSides(comparison, step) : CEED_ERROR_SUCCESS;
}

static int TryStep(const Comparison *comparison, double step, double *error) {
  CeedScalar *arrays[NUM_VECTORS];
  int         err = CEED_ERROR_SUCCESS, end = PRODUCT;
  bool        is_in_domain;

  CEED_CALL(ApplyIfInDomain(comparison, step, &is_in_domain));
  if (!is_in_domain) return err;
  for (; end < NUM_VECTORS; end++) CEED_TRY(VectorAcquireOnHost(comparison->vectors[end], ACCESS_UPDATE, &arrays[end]));
  *error = fmin(
      *error, ErrorOfStep(comparison->vectors[PRODUCT]->length, step, arrays[PRODUCT], arrays[AHEAD], arrays[BEHIND]));
done:
  for (int i = PRODUCT; i < end; i++) err = FirstError(err, VectorRelease(comparison->vectors[i], ACCESS_UPDATE));
  return err;
}

// The residual runs at the state first, since the Jacobian may read what it stores, and last, to leave that stored.
static int Compare(const Comparison *comparison, double *error) {
  double largest;

  CEED_CALL(LargestMagnitude(comparison->state, &largest));
  CEED_CALL(ApplyNear(comparison, 0, AHEAD));
  CEED_CALL(SetTrial(NULL, 1, comparison->vectors[TRIAL]));
  CEED_CALL(OperatorApply(comparison->jacobian, comparison->vectors[TRIAL], comparison->vectors[PRODUCT]));
  for (int i = 0; i < NUM_STEPS && sqrt(CEED_EPSILON) < *error; i++)
    CEED_CALL(TryStep(comparison, cbrt(CEED_EPSILON) * (1 + largest) / pow(STEP_RATIO, i), error));
  return ApplyNear(comparison, 0, AHEAD);
}

// A composite with no terms is zero at any size.
static int CheckLengths(CeedOperator residual, CeedOperator jacobian) {
  for (SideIndex side = INPUTS; side < NUM_SIDES; side++) {
    CEED_REQUIRE(CeedOf(residual), residual->active_lengths[side] >= 0, CEED_ERROR_INCOMPATIBLE,
                 "residual has no active %s; it needs one", SideName(side));
    CEED_REQUIRE(
        CeedOf(residual), !jacobian->num_terms || jacobian->active_lengths[side] == residual->active_lengths[side],
        CEED_ERROR_DIMENSION, "The active %s of jacobian has length %td and that of residual %td; they must agree",
        SideName(side), jacobian->active_lengths[side], residual->active_lengths[side]);
  }
  return CEED_ERROR_SUCCESS;
}

int SumacOperatorCheckJacobian(CeedOperator residual, CeedOperator jacobian, CeedVector state, CeedScalar *error) {
  CEED_ENTER(residual);
  const Ceed ceed       = CeedOf(residual);
  Comparison comparison = {residual, jacobian, .state = state};
  double     least      = INFINITY;
  int        err;

  CEED_REQUIRE_OBJECT(ceed, jacobian);
  CEED_REQUIRE_POINTER(ceed, error);
  CEED_CALL(RequireUsable(ceed, jacobian, "jacobian"));
  CEED_CALL(OperatorMakeReady(residual));
  CEED_CALL(OperatorMakeReady(jacobian));
  CEED_CALL(CheckLengths(residual, jacobian));
  CEED_CALL(VectorCheckLength(ceed, state, "state", residual->active_lengths[INPUTS]));
  for (int i = 0; i < NUM_VECTORS; i++)
    CEED_TRY(
        VectorCreate(ceed, i == TRIAL ? state->length : residual->active_lengths[OUTPUTS], &comparison.vectors[i]));
  CEED_TRY(Compare(&comparison, &least));
  *error = (CeedScalar)least;
done:
  for (int i = 0; i < NUM_VECTORS; i++) ObjectRelease(comparison.vectors[i]);
  return err;
}
