#include "backends/device/tuner/search.h"

#include <math.h>
#include <stdio.h>

#include "core/clock.h"

// Compiling takes nearly all of the time. Other processes wait 20 s for the result before they search for themselves.
static const double budget_seconds = 14, usual_try_seconds = 1;
// A step must gain more than timings vary, and the winner must then beat the rules' plan in a second, longer contest.
static const double min_step_gain = 1.01, min_final_gain = 1.02;
enum { MIN_PASSES = 2, MAX_PASSES = 4, FINAL_ROUNDS = 4 };
enum { MIN_SCANNED_THREADS = 64, MAX_SCANNED_THREADS = 512 };

typedef struct {
  Trial    *trial;
  Candidate rules, best;  // The two may share a plan.
  double    deadline, longest_try;
  bool      has_moved, has_built;
  int       build_error;  // The latest.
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

static bool IsOpen(const Search *search, Choice choice) {
  return search->best.schedule.is_made[choice] && !search->rules.schedule.is_forced[choice];
}

// Tries one schedule, if there is time, and skips one that cannot be built. `*goes_on` tells whether a further step in
// the same direction may pay.
static int Try(Search *search, Schedule schedule, bool *goes_on) {
  const double start = SecondsNow();
  Candidate    next  = {0};
  int          err   = CEED_ERROR_SUCCESS;

  *goes_on = false;
  if (start + search->longest_try > search->deadline) return err;
  const int build_error = CandidateCreate(search->trial->problem, schedule, &next);

  if (build_error) search->build_error = build_error;
  if (!next.plan) goto done;
  search->has_built = true;
  if ((*goes_on = PlansAreAlike(next.plan, search->best.plan))) goto done;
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
  int value = search->best.schedule.values[choice];

  for (bool goes_on = true; goes_on && ChoiceStep(choice, direction, &value);)
    CEED_CALL(Try(search, ScheduleWith(search->best.schedule, choice, value), &goes_on));
  return CEED_ERROR_SUCCESS;
}

static int ClimbEitherWay(Search *search, Choice choice) {
  const int start = search->best.schedule.values[choice];

  CEED_CALL(Climb(search, choice, 1));
  return search->best.schedule.values[choice] == start ? Climb(search, choice, -1) : CEED_ERROR_SUCCESS;
}

// The gathers have no order, and columns may pay with only one of them, so each pair is tried.
static int ScanGathers(Search *search) {
  const Schedule start    = search->best.schedule;
  const int      num_ways = IsOpen(search, CHOICE_COLUMNS) ? 2 : 1;
  bool           goes_on;

  for (int way = 0; way < num_ways; way++) {
    const Schedule base = way ? ScheduleWith(start, CHOICE_COLUMNS, !start.values[CHOICE_COLUMNS]) : start;

    for (int gather = 0; ChoiceStep(CHOICE_GATHER, 1, &gather);)
      CEED_CALL(Try(search, ScheduleWith(base, CHOICE_GATHER, gather), &goes_on));
  }
  return CEED_ERROR_SUCCESS;
}

// The occupancy jumps with the block's size, so a climb from a poor size ends at the nearest of several peaks.
static int ScanBlockSizes(Search *search) {
  const Schedule start = search->best.schedule;
  bool           goes_on;

  for (int threads = MIN_SCANNED_THREADS; threads <= MAX_SCANNED_THREADS; threads *= 2)
    CEED_CALL(Try(search, ScheduleWith(start, CHOICE_THREADS, threads), &goes_on));
  return CEED_ERROR_SUCCESS;
}

// The first pass leaves out the block sizes between those of the scan, so that its time reaches every choice.
static int Improve(Search *search, Choice choice, int pass) {
  if (choice == CHOICE_GATHER) return ScanGathers(search);
  if (choice == CHOICE_THREADS) CEED_CALL(ScanBlockSizes(search));
  return choice == CHOICE_THREADS && pass == 0 ? CEED_ERROR_SUCCESS : ClimbEitherWay(search, choice);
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
                   .longest_try = usual_try_seconds};
  int    err    = CEED_ERROR_SUCCESS;

  for (int pass = 0; pass < MIN_PASSES || (pass < MAX_PASSES && search.has_moved); pass++) {
    search.has_moved = false;
    for (Choice choice = 0; choice < NUM_CHOICES; choice++) {
      if (IsOpen(&search, choice)) CEED_TRY(Improve(&search, choice, pass));
    }
  }
  // If nothing could be built, as for want of memory, a later run should search again.
  CEED_TRY(search.has_built ? Confirm(&search) : search.build_error);
done:
  if (err) DropBest(&search);
  if (search.best.plan != search.rules.plan) PlanDestroy(search.rules.plan);
  *best = search.best;
  return err;
}
