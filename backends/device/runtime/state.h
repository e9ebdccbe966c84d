// What the device backend keeps for a Ceed. Only the code below device.h sees it.
#pragma once

#include "backends/device/runtime/driver.h"
#include "backends/device/runtime/idle.h"
#include "backends/device/schedule.h"
#include "backends/device/tuning.h"
#include "backends/jit/cache.h"

typedef struct CachedModule CachedModule;
typedef struct Kernel       Kernel;

typedef struct {
  Device        device;
  const Driver *driver;
  const Tuning *tuning;
  Schedule      schedule;   // What the user forces or, while it plans a candidate, the tuner.
  Backend       measuring;  // If the Ceed tunes, it points to this copy of its backend, which has the measured planner.
  bool          sweeps_table;  // The measured planner varies the fitted constants, and not the schedule.
  const Runtime *runtime;      // NULL until the device is open.
  Text           prelude;      // What comes before every source, with its includes in place.
  CachedModule  *modules;      // A linked list.
  Kernel        *kernels;      // A linked list.
  Cache          cache;
  // For a device that lacks atomic sums, the Ceed points to a deterministic copy of its resource.
  Resource        ordered;
  const Resource *resource;
  void          **kept;  // Uploads made during a capture. The graph may outlive their owners, so the Ceed frees them.
  int             num_kept;
  Graph          *recording;  // The graph that takes launches in place of the queue, or NULL.
} BackendState;

static inline BackendState *StateOf(Ceed ceed) { return ceed->backend_state; }

static inline bool Enter(BackendState *state, int *previous) {
  *previous = 0;
  if (!DriverCheckProcess(&state->device)) state->runtime = &forked_runtime;
  return !state->runtime->enter || state->runtime->enter(&state->device, previous);
}

// Passes `result` through, so that it can wrap the call: `Enter(s, &previous) && Leave(s, previous, Call())`.
static inline bool Leave(BackendState *state, int previous, bool result) {
  if (state->runtime->leave) state->runtime->leave(&state->device, previous);
  return result;
}

// Whether the caller is capturing the stream.
static inline bool IsCaptured(BackendState *state) {
  Device *device = &state->device;

  return device->stream && DriverCheckProcess(device) && DriverIsRecording(device, state->runtime);
}

// Raises the driver's failure unless `succeeded`.
#define DRIVER_CHECK(ceed, succeeded) \
  ((succeeded)                        \
       ? CEED_ERROR_SUCCESS           \
       : CEED_RAISE(ceed, CEED_ERROR_BACKEND, "%s: %s", StateOf(ceed)->driver->name, StateOf(ceed)->device.failure))
