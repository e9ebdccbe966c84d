#include "interface/operator/apply.h"

#include "interface/operator/derived/first_use.h"
#include "interface/operator/graph.h"
#include "interface/operator/overlap.h"
#include "interface/operator/plan.h"
#include "interface/operator/profile.h"
#include "interface/operator/ready.h"
#include "interface/operator/run.h"
#include "interface/request.h"
#include "interface/vector/access.h"

typedef struct {
  CeedOperator op;
  CeedVector   in, out;  // NULL if there is none.
  bool         zeroes_out, zeroes_passive;
  // CheckSide sets the rest, from the terms that will run.
  bool reads_in, writes_out, has_out_as_passive;
} Application;

static bool WillBeZeroed(const Application *app, CeedVector vec) {
  return (app->zeroes_out && vec == app->out) || (app->zeroes_passive && FindFirstWrite(app->op, vec));
}

static int CheckSide(Application *app, CeedOperator term, SideIndex index) {
  const Side  *side   = &term->sides[index];
  const Access access = index == INPUTS ? ACCESS_READ : ACCESS_UPDATE;

  for (const Slot *slot = side->slots; slot < side->slots + side->num_slots; slot++) {
    CeedVector vec = !SlotIsActive(slot) ? slot->vec : index == INPUTS ? app->in : app->out;

    CEED_CALL(SlotCheckVector(CeedOf(app->op), slot, vec));
    if (!SlotIsActive(slot)) app->has_out_as_passive |= vec == app->out;
    else if (index == INPUTS) app->reads_in = true;
    else app->writes_out = true;
    CEED_CALL(VectorCheckLock(vec, access));
    if (!VectorHasValues(vec) && !WillBeZeroed(app, vec)) CEED_CALL(SlotCheckValues(term, slot, vec));
  }
  return CEED_ERROR_SUCCESS;
}

// Finds every reason to refuse the call.
static int Check(Application *app) {
  CeedOperator op = app->op;

  for (int i = 0; i < op->num_terms; i++) {
    CeedOperator term = op->terms[i];

    if (TermIsEmpty(term)) continue;
    CEED_CALL(CheckSide(app, term, INPUTS));
    CEED_CALL(CheckSide(app, term, OUTPUTS));
    CEED_CALL(TermCheckDerivative(term));
    for (int slot = 0; slot < term->sides[OUTPUTS].num_slots; slot++) term->outputs[slot].overwrite = false;
  }
  if (app->reads_in) CEED_CALL(RequireUsableVector(CeedOf(op), app->in, "in"));
  for (int i = 0; i < op->num_first_writes && app->zeroes_passive; i++) {
    if (IsObject(op->first_writes[i].vec)) CEED_CALL(VectorCheckAccess(op->first_writes[i].vec, ACCESS_WRITE));
  }
  return CEED_ERROR_SUCCESS;
}

// Leaves the zeroing of a vector to the plan that first writes it. False if that plan cannot, or a read comes first.
static bool HandOverZeroing(const FirstWrite *write) {
  if (write->is_read_by_then || TermIsEmpty(write->term)) return false;
  return write->term->outputs[write->slot].overwrite = write->term->plans[ACTION_APPLY].plan->overwrites;
}

static int ZeroOutputs(const Application *app, Target out, bool zeroes_out_first) {
  CeedOperator op             = app->op;
  bool         is_handed_over = false;

  for (const FirstWrite *write = op->first_writes; write < op->first_writes + op->num_first_writes; write++) {
    if (write->vec == CEED_VECTOR_ACTIVE) {
      is_handed_over = app->zeroes_out && !zeroes_out_first && HandOverZeroing(write);
    } else if (app->zeroes_passive && IsObject(write->vec) && write->vec != app->out) {
      if (write->vec == app->in || !HandOverZeroing(write)) CEED_CALL(ZeroVector(CeedOf(op), write->vec));
    }
  }
  return app->zeroes_out && !is_handed_over ? ZeroTarget(CeedOf(op), out, 0) : CEED_ERROR_SUCCESS;
}

static double CountPoints(CeedOperator term) {
  const Problem *problem = term->plans[ACTION_APPLY].problem;

  return TermIsEmpty(term) ? 0 : (double)problem->num_elem * problem->num_points;
}

static int ZeroAndRun(const Application *app, Call *call, bool zeroes_out_first) {
  CeedOperator op         = app->op;
  double       num_points = 1;

  for (int i = 0; i < op->num_terms; i++) num_points += CountPoints(op->terms[i]);
  CEED_CALL(ZeroOutputs(app, call->target, zeroes_out_first || app->has_out_as_passive || app->in == app->out));
  if (app->reads_in && app->in == call->out) {
    CEED_CALL(CopyToMirror(CeedOf(op), call->target.data, op->active_lengths[INPUTS], &op->input_copy, &call->in_copy));
  }
  for (int i = 0; i < op->num_terms; i++) {
    call->share = CountPoints(op->terms[i]) / num_points;
    if (!TermIsEmpty(op->terms[i])) CEED_CALL(TermRun(op->terms[i], call, NULL));
    op->terms[i]->is_setup_done = true;
  }
  op->is_setup_done = true;
  return CEED_ERROR_SUCCESS;
}

static int RunTerms(const Application *app, Call *call) {
  CeedOperator op = app->op;

  if (OperatorGraphObjection(op, ACTION_APPLY)) return ZeroAndRun(app, call, false);
  const bool zeroes_out_first = CeedOf(op)->backend->graph.zeroes_first(CeedOf(op), call->target.length);

  CEED_CALL(OperatorBeginGraph(op, ACTION_APPLY));
  return OperatorEndGraph(op, ACTION_APPLY, ZeroAndRun(app, call, zeroes_out_first));
}

static int ApplyReady(CeedOperator op, CeedVector in, CeedVector out, bool zeroes_out, bool zeroes_passive) {
  Application app  = {.op = op, .in = IsObject(in) ? in : NULL, .out = IsObject(out) ? out : NULL};
  Call        call = {.action = ACTION_APPLY, .in = app.in};

  app.zeroes_passive = zeroes_passive;
  app.zeroes_out     = app.out && (zeroes_out || (zeroes_passive && FindFirstWrite(op, out)));
  CEED_REQUIRE(
      CeedOf(op), !zeroes_out || !app.in || !app.out || !VectorsOverlap(in, out) || op->active_lengths[INPUTS] <= 0,
      CEED_ERROR_INCOMPATIBLE, "in and out are one vector, or overlap; they must differ, because out is zeroed first");
  CEED_CALL(Check(&app));
  const ApplyVectors used = {op, app.reads_in ? in : NULL, app.zeroes_out || app.writes_out ? out : NULL};
  bool               has_overlaps;

  CEED_CALL(ReconcileOverlaps(&used, &has_overlaps));
  CEED_CALL(OperatorPlanApply(&used, has_overlaps));
  if (has_overlaps) return ApplyWithOverlaps(&used, app.zeroes_out, zeroes_passive);
  if (!used.out) return RunTerms(&app, &call);
  const Access access = app.zeroes_out ? ACCESS_WRITE : ACCESS_UPDATE;

  CEED_CALL(VectorAcquire(CeedOf(op), out, access, &call.target.data));
  call.out           = out;
  call.target.length = out->length;
  const int err      = RunTerms(&app, &call);

  return FirstError(err, VectorRelease(out, access));
}

static int Apply(CeedOperator op, CeedVector in, CeedVector out, bool zeroes_out, bool zeroes_passive) {
  Timer timer;

  CEED_CALL(OperatorMakeReady(op));
  OperatorStartTimer(op, ACTION_APPLY, &timer);
  return TimerStop(&timer, ApplyReady(op, in, out, zeroes_out, zeroes_passive));
}

int OperatorApply(CeedOperator op, CeedVector in, CeedVector out) { return Apply(op, in, out, true, true); }

int CeedOperatorApply(CeedOperator op, CeedVector in, CeedVector out, CeedRequest *request) {
  CEED_ENTER(op);
  CompleteRequest(request);
  return OperatorApply(op, in, out);
}

int CeedOperatorApplyAddActive(CeedOperator op, CeedVector in, CeedVector out, CeedRequest *request) {
  CEED_ENTER(op);
  CompleteRequest(request);
  return Apply(op, in, out, false, true);
}

int CeedOperatorApplyAdd(CeedOperator op, CeedVector in, CeedVector out, CeedRequest *request) {
  CEED_ENTER(op);
  CompleteRequest(request);
  return Apply(op, in, out, false, false);
}
