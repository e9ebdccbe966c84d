#include "backends/device/tuner/search.h"

#include <math.h>
#include <stdio.h>

#include "core/clock.h"

// Compiling takes nearly all of the time. Other processes wait 20 s for the result before they search for themselves.
static const double budget_seconds = 14, usual_try_seconds = 1;
// A step must gain more than timings vary, and the winner must then beat the rules' plan in a second, longer contest.
static const double min_step_gain = 1.01, min_final_gain = 1.02;
enum { MAX_PASSES = 3, FINAL_ROUNDS = 4 };

typedef struct {
  Trial    *trial;
  Candidate rules, best;  // The two may share a plan.
  double    deadline, longest_try;
  bool      has_moved;
} Search;

static int Measure(Trial *trial, Candidate *candidate) {
  Text text = {0};

  CEED_CALL(TrialTime(trial, candidate->plan, &candidate->seconds));
  if (!trial->problem->ceed->is_debug) return CEED_ERROR_SUCCESS;
  ScheduleDescribe(&candidate->schedule, &text);
  printf("Tuning: %.2f us with %s\n", 1e6 * candidate->seconds, TextString(&text));
  TextFree(&text);
  return CEED_ERROR_SUCCESS;
}

static void DropBest(Search *search) {
  if (search->best.plan != search->rules.plan) PlanDestroy(search->best.plan);
  search->best = search->rules;
}

// Tries one schedule. `*goes_on` tells whether a further step in the same direction may pay.
static int Try(Search *search, Schedule schedule, bool *goes_on) {
  const double start = SecondsNow();
  Candidate    next  = {0};
  int          err;

  *goes_on = false;
  CEED_TRY(CandidateCreate(search->trial->problem, schedule, &next));
  if (!next.plan || (*goes_on = PlansAreAlike(next.plan, search->best.plan))) goto done;
  CEED_TRY(Measure(search->trial, &next));
  if (next.seconds * min_step_gain > search->best.seconds) goto done;
  DropBest(search);
  search->best = next;
  next.plan    = NULL;
  *goes_on = search->has_moved = true;
done:
  search->longest_try = fmax(search->longest_try, SecondsNow() - start);
  PlanDestroy(next.plan);
  return err;
}

// Steps one choice in one direction while that pays.
static int Climb(Search *search, Choice choice, int direction) {
  int  value   = search->best.schedule.values[choice];
  bool goes_on = search->best.schedule.is_made[choice] && !search->rules.schedule.is_forced[choice];

  while (goes_on && SecondsNow() + search->longest_try < search->deadline && ChoiceStep(choice, direction, &value)) {
    CEED_CALL(Try(search, ScheduleWith(search->best.schedule, choice, value), &goes_on));
    goes_on |= choice == CHOICE_GATHER;  // Its values have no order.
  }
  return CEED_ERROR_SUCCESS;
}

// The best of many timings is likely to be a lucky one, so the winner and the rules' plan are timed again, in turns.
static int Confirm(Search *search) {
  double totals[2] = {0, 0};

  for (int round = 0; round < FINAL_ROUNDS && search->best.plan != search->rules.plan; round++) {
    CEED_CALL(TrialTime(search->trial, search->rules.plan, &search->rules.seconds));
    CEED_CALL(TrialTime(search->trial, search->best.plan, &search->best.seconds));
    totals[0] += search->rules.seconds;
    totals[1] += search->best.seconds;
  }
  if (totals[1] * min_final_gain > totals[0]) DropBest(search);
  return CEED_ERROR_SUCCESS;
}

bool SearchHasTime(const Operands *operands) { return operands->share * budget_seconds > 2 * usual_try_seconds; }

int SearchSchedules(Trial *trial, Candidate *best) {
  CEED_CALL(Measure(trial, best));
  Search search = {.trial       = trial,
                   .rules       = *best,
                   .best        = *best,
                   .deadline    = SecondsNow() + trial->real->share * budget_seconds,
                   .longest_try = usual_try_seconds,
                   .has_moved   = true};
  int    err    = CEED_ERROR_SUCCESS;

  for (int pass = 0; pass < MAX_PASSES && search.has_moved; pass++) {
    search.has_moved = false;
    for (Choice choice = 0; choice < NUM_CHOICES; choice++) {
      const int start = search.best.schedule.values[choice];

      CEED_TRY(Climb(&search, choice, 1));
      if (search.best.schedule.values[choice] == start) CEED_TRY(Climb(&search, choice, -1));
    }
  }
  CEED_TRY(Confirm(&search));
done:
  if (err) DropBest(&search);
  if (search.best.plan != search.rules.plan) PlanDestroy(search.rules.plan);
  *best = search.best;
  return err;
}
