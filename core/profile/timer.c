#include "core/profile/timer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "core/clock.h"
#include "core/memory.h"
#include "core/profile/table.h"
#include "core/profile/trace.h"

enum { NUM_BUCKETS = 1024, MAX_SLICES = 1 << 19 };  // A longer trace would take over 70 MB, and be slow to open.

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;  // Guards the next two.
static Profile         profile;
static Event          *buckets[NUM_BUCKETS];

static _Thread_local Timer *innermost;

static void Lock(void) { pthread_mutex_lock(&lock); }
static void Unlock(void) { pthread_mutex_unlock(&lock); }

// The child of a fork reports only its own work.
static void RestartInChild(void) {
  for (Event *event = profile.events; event; event = event->next) event->tally = (Tally){0};
  profile.start      = SecondsNow();
  profile.num_slices = profile.num_dropped = 0;
  Unlock();
}

static void Open(void) {
  profile.start  = SecondsNow();
  profile.slices = malloc(MAX_SLICES * sizeof *profile.slices);  // Its pages cost nothing until they are used.
  pthread_atfork(Lock, Unlock, RestartInChild);
}

void ProfileOpen(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once(&once, Open);
}

// Many programs never destroy their Ceed. The events stay, since other threads may still be timing.
__attribute__((destructor)) static void Report(void) {
  Text table = {0};

  if (!profile.start) return;
  Lock();
  if (profile.num_slices || profile.num_dropped) {
    AppendTable(&profile, SecondsNow() - profile.start, &table);
    WriteTrace(&profile, &table);
  }
  Unlock();
  fputs(TextString(&table), stderr);
  TextFree(&table);
}

static bool IsSameEvent(const Event *a, const Event *b) {
  return a->key.size == b->key.size && a->parent == b->parent && a->resource == b->resource &&
         !strcmp(a->key.name, b->key.name) && !strcmp(a->key.action, b->key.action);
}

static Event *FindOrAddEvent(const Event *wanted) {
  const size_t length = strlen(wanted->key.name);
  Event      **bucket = &buckets[(Fingerprint(wanted->key.name, length) + (uint64_t)wanted->key.size) % NUM_BUCKETS];
  Event       *event  = *bucket;

  while (event && !IsSameEvent(event, wanted)) event = event->next_in_bucket;
  if (event || !(event = malloc(sizeof *event + length + 1))) return event;
  *event                = *wanted;
  event->key.name       = memcpy(event->name, wanted->key.name, length + 1);
  event->next           = profile.events;
  event->next_in_bucket = *bucket;
  profile.num_events++;
  return profile.events = *bucket = event;
}

static Event *EventOf(Ceed ceed, EventKey key) {
  const bool is_term = key.kind == EVENT_OPERATOR && innermost && innermost->event->key.kind == EVENT_OPERATOR;

  Lock();
  Event *event = FindOrAddEvent(
      &(Event){.key = key, .resource = ceed->resource->name, .parent = is_term ? innermost->event : NULL});

  Unlock();
  return event;
}

static bool WaitForDevice(Ceed ceed) {
  return !ceed->backend->profiler.try_wait || ceed->backend->profiler.try_wait(ceed);
}

static void PushRange(Ceed ceed, EventKey key) {
  char label[256];

  if (key.kind != EVENT_OPERATOR || !ceed->backend->profiler.mark_range) return;
  snprintf(label, sizeof label, "%s: %s", key.name, key.action);
  ceed->backend->profiler.mark_range(ceed, label);
}

void TimerStartSlowly(Timer *timer, Ceed ceed, EventKey key) {
  const bool is_timed = ceed->settings.profile == PROFILE_ON;

  if (is_timed ? key.kind == EVENT_CALL && innermost : key.kind != EVENT_OPERATOR) return;
  if (key.kind == EVENT_OPERATOR && innermost && IsOverhead(innermost->event->key.kind)) return;
  Event *event = EventOf(ceed, key);

  if (!event) return;
  *timer                 = (Timer){.ceed = ceed, .event = event, .outer = innermost, .tally.num_calls = 1};
  timer->tally.num_timed = is_timed && (WaitForDevice(ceed) || IsOverhead(key.kind));
  innermost              = timer;
  PushRange(ceed, key);
  timer->start = SecondsNow();
}

static void AddTally(const Tally *call, Tally *sum) {
  sum->num_calls += call->num_calls;
  sum->num_timed += call->num_timed;
  sum->seconds += call->num_timed * call->seconds;
  sum->bytes += call->num_timed * call->bytes;
  sum->num_copying += call->copy_seconds > 0;
  sum->copy_seconds += call->copy_seconds;
  sum->sampled_seconds += call->sampled_seconds;
  sum->qfunction_seconds += call->qfunction_seconds;
}

static int ThreadNumber(void) {
  static atomic_int        num_threads;
  static _Thread_local int number;

  return number ? number : (number = ++num_threads);
}

static void Record(const Timer *timer, double elapsed) {
  Event *event = timer->event;

  Lock();
  AddTally(&timer->tally, &event->tally);
  event->plan                   = timer->plan;
  event->spilled_bytes          = timer->spilled_bytes;
  event->runs_on_host           = timer->runs_on_host;
  event->has_compiled_qfunction = timer->has_compiled_qfunction;
  if (timer->refusals && !event->refusals.length) TextAppendIndented(&event->refusals, timer->refusals, 4);
  if (!profile.slices || profile.num_slices == MAX_SLICES) profile.num_dropped++;
  else profile.slices[profile.num_slices++] = (Slice){event, timer->start - profile.start, elapsed, ThreadNumber()};
  Unlock();
}

static void ChargeOuter(const Timer *timer, double elapsed, Timer *outer) {
  const EventKind kind = timer->event->key.kind;

  outer->overhead_seconds += timer->event->parent ? timer->overhead_seconds : elapsed;
  if (timer->event->parent) outer->tally.bytes += timer->tally.bytes;
  if (kind == EVENT_COPY) outer->tally.copy_seconds += elapsed;
}

void TimerStopSlowly(Timer *timer) {
  const Ceed      ceed = timer->ceed;
  const EventKind kind = timer->event->key.kind;

  if (timer->tally.num_timed && !WaitForDevice(ceed) && !IsOverhead(kind)) timer->tally.num_timed = 0;
  const double elapsed = SecondsNow() - timer->start;

  innermost = timer->outer;
  if (kind == EVENT_OPERATOR && ceed->backend->profiler.mark_range) ceed->backend->profiler.mark_range(ceed, NULL);
  if (ceed->settings.profile != PROFILE_ON) return;
  timer->tally.seconds = elapsed - timer->overhead_seconds;
  Record(timer, elapsed);
  if (timer->outer) ChargeOuter(timer, elapsed, timer->outer);
}

Timer *InnermostTimer(void) { return innermost; }
