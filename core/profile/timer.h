// Times the library's work under SUMAC_PROFILE, and reports it when the process ends. Without that, a timer costs one
// test. The profile raises no errors: what it has no memory for is left out.
#pragma once

#include "core/profile/event.h"

// Lives on the stack for one call. A thread's timers nest.
typedef struct Timer {
  Ceed          ceed;  // NULL if it is not running.
  Event        *event;
  struct Timer *outer;
  const void   *subject;  // The operator, if it times one.
  double        start, overhead_seconds;
  Tally         tally;
  size_t        spilled_bytes;
  bool          runs_on_host, has_compiled_qfunction;
  const char   *plan, *refusals;  // As in an Event. They must last until the timer stops.
} Timer;

// Starts the clock of the whole profile, unless it is running.
void ProfileOpen(void);

void TimerStartSlowly(Timer *timer, Ceed ceed, EventKey key);
void TimerStopSlowly(Timer *timer);

// Both ends of a timer wait for the device.
static inline void TimerStart(Timer *timer, Ceed ceed, EventKey key) {
  timer->ceed = NULL;
  if (ceed->settings.profile) TimerStartSlowly(timer, ceed, key);
}

// Passes `err` through, so that it can wrap the call that is timed.
static inline int TimerStop(Timer *timer, int err) {
  if (timer->ceed) TimerStopSlowly(timer);
  return err;
}

// This thread's innermost timer, to which the caller may add what it knows, or NULL.
Timer *InnermostTimer(void);

static inline Timer *RunningTimer(Ceed ceed) { return ceed->settings.profile ? InnermostTimer() : NULL; }
