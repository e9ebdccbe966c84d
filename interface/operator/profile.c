#include "interface/operator/profile.h"

#include "core/warning.h"

enum { LEAST_POINTS_TO_WARN = 10000 };  // Fewer take well under a millisecond by any plan.

static const char *const action_names[] = {[ACTION_APPLY]       = "apply",
                                           [ACTION_QFUNCTION]   = "linearize",
                                           [ACTION_DIAGONAL]    = "diagonal",
                                           [ACTION_POINT_BLOCK] = "point blocks",
                                           [ACTION_MATRIX]      = "matrix"};

// A composite with no name is known by its first term.
void OperatorStartTimer(CeedOperator op, Action action, Timer *timer) {
  char name[256];

  timer->ceed = NULL;
  if (!CeedOf(op)->settings.profile) return;
  const bool  borrows = !*OperatorName(op) && op->is_composite && op->num_terms;
  const char *own     = OperatorName(borrows ? op->terms[0] : op);

  snprintf(name, sizeof name, "%s%s", *own ? own : "(no name)", borrows ? " + ..." : "");
  TimerStart(timer, CeedOf(op),
             (EventKey){EVENT_OPERATOR, name, action_names[action],
                        SizeMax(op->active_lengths[INPUTS], op->active_lengths[OUTPUTS])});
  timer->subject = op;
  timer->plan    = op->is_composite ? "composite" : NULL;
}

static bool HasRestriction(const FieldList *list, int count, CeedElemRestriction rstr) {
  for (int i = 0; i < count; i++) {
    if (list->evaluations[i].rstr == rstr) return true;
  }
  return false;
}

// The least that a run must move: each vector as far as the term can reach it, and each array of offsets, once.
static double CountBytes(const Problem *problem, const FieldList *list) {
  const int num_earlier = list == &problem->out ? problem->in.num_evaluations : 0;
  double    bytes       = 0;

  for (int i = 0; i < list->num_evaluations; i++) {
    CeedElemRestriction rstr = list->evaluations[i].rstr;

    if (!rstr) continue;
    const CeedSize num_nodes = (CeedSize)rstr->num_elem * rstr->elem_size;
    const CeedSize length    = num_nodes ? SizeMin(rstr->l_size, num_nodes * rstr->num_comp) : rstr->l_size;
    const bool     is_moved  = problem->action == ACTION_APPLY || !EvaluationField(&list->evaluations[i])->is_active;
    const bool     is_new    = !HasRestriction(list, i, rstr) && !HasRestriction(&problem->in, num_earlier, rstr);

    if (is_moved) bytes += (double)length * sizeof(CeedScalar);
    if (is_new && rstr->type != CEED_RESTRICTION_STRIDED) bytes += (double)num_nodes * sizeof(CeedInt);
  }
  return bytes;
}

// A resource that asks for such a plan has not fallen to it.
static bool HasFallen(const CachedPlan *cached) {
  return cached->plan->is_slow && cached->refusals.length && !cached->problem->ceed->resource->never_fuses;
}

void TermStartTimer(CeedOperator term, Action action, Timer *timer) {
  const CachedPlan *cached  = &term->plans[action];
  const Problem    *problem = cached->problem;

  timer->ceed = NULL;
  if (!CeedOf(term)->settings.profile) return;
  if (!InnermostTimer() || InnermostTimer()->subject != term) OperatorStartTimer(term, action, timer);
  Timer *running = InnermostTimer();

  if (!running || running->subject != term) return;
  running->plan                   = cached->plan->planner->name;
  running->refusals               = HasFallen(cached) ? cached->refusals.data : NULL;
  running->runs_on_host           = cached->plan->runs_host_context;
  running->has_compiled_qfunction = term->qf->runner || term->qf->gallery;
  running->tally.bytes += CountBytes(problem, &problem->in) + CountBytes(problem, &problem->out);
}

void WarnOfSlowPlan(CeedOperator term, Action action) {
  const CachedPlan *cached  = &term->plans[action];
  Text              reasons = {0};

  if (!HasFallen(cached) || (CeedSize)term->num_elem * term->num_points < LEAST_POINTS_TO_WARN) return;
  if (cached->plan->runs_host_context && term->qf->source.kind != SOURCE_NONE) return;  // That has its own warning.
  TextAppendIndented(&reasons, cached->refusals.data, CEED_TAB_WIDTH);
  WarnOnce(OperatorName(term), action_names[action], "on %s, the operator \"%s\" (%s) has the slow plan \"%s\":\n%.*s",
           CeedOf(term)->resource->name, OperatorName(term), action_names[action], cached->plan->planner->name,
           (int)SizeMax((CeedSize)reasons.length - 1, 0), TextString(&reasons));
  TextFree(&reasons);
}
