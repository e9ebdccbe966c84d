// What the profile knows. As in PETSc, an event is a kind of work, with the sums over all its calls.
#pragma once

#include "core/text.h"

typedef enum {
  EVENT_OPERATOR,
  EVENT_CALL,  // Of a vector, a basis, a restriction or a QFunction, outside any other event.
  // The time of the rest is taken out of the events in which they happen.
  EVENT_SETUP,
  EVENT_COPY,  // Between the host and the device.
} EventKind;

// Calls with equal keys, on one resource and within the same event, make one event.
typedef struct {
  EventKind   kind;
  const char *name, *action;
  CeedSize    size;  // An operator's unknowns, which tell the levels of a multigrid apart.
} EventKey;

// What a call has learnt, and the sum of that over an event's calls.
typedef struct {
  double num_calls, num_timed;  // A call that a graph or a capture holds back cannot be timed.
  double seconds, bytes;        // Of the timed calls.
  double num_copying, copy_seconds;
  double sampled_seconds, qfunction_seconds;  // On the CPU, of some batches and of the QFunction within them.
} Tally;

typedef struct Event {
  EventKey            key;
  const char         *resource;
  const struct Event *parent;  // The operator that this one is a term of, or NULL.
  Tally               tally;
  // These are of the latest call.
  const char *plan;
  Text        refusals;  // Why the fast planners declined, if the plan is a slow one.
  size_t      spilled_bytes;
  bool        runs_on_host, has_compiled_qfunction;

  struct Event *next, *next_in_bucket;
  char          name[];
} Event;

// One call, for the trace.
typedef struct {
  const Event *event;
  double       start, seconds;
  int          thread;
} Slice;

typedef struct {
  double   start;
  Event   *events;  // A linked list.
  Slice   *slices;
  CeedSize num_events, num_slices, num_dropped;
} Profile;

static inline bool IsOverhead(EventKind kind) { return kind >= EVENT_SETUP; }
