// Device memory, limits and tuning, through the driver's runtime.
#include "backends/device/runtime/device.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/runtime/graph.h"
#include "backends/device/runtime/state.h"
#include "core/profile/timer.h"

const Tuning *DeviceTuningOf(Ceed ceed) { return StateOf(ceed)->tuning; }

const DeviceLimits *DeviceLimitsOf(Ceed ceed) { return &StateOf(ceed)->device.limits; }

int DeviceChoose(Ceed ceed, Choice choice, int by_rule) {
  Schedule *schedule = &StateOf(ceed)->schedule;

  schedule->is_made[choice] = true;
  if (!schedule->is_forced[choice]) schedule->values[choice] = by_rule;
  return schedule->values[choice];
}

bool DeviceIsRecording(Ceed ceed) { return IsCaptured(StateOf(ceed)); }

bool DeviceHasRecorded(Ceed ceed) { return DeviceIsRecording(ceed) || StateOf(ceed)->device.has_recorded; }

int DeviceCheckAtomicSums(Ceed ceed, const void *data) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (!data || !state->runtime->takes_atomic_sums) return CEED_ERROR_SUCCESS;
  return DRIVER_CHECK(
      ceed, Enter(state, &previous) && Leave(state, previous, state->runtime->takes_atomic_sums(&state->device, data)));
}

int DeviceAllocate(Ceed ceed, size_t bytes, void **data) {
  BackendState *state  = StateOf(ceed);
  void         *memory = NULL;
  int           previous;

  CEED_REQUIRE(
      ceed,
      !bytes ||
          (Enter(state, &previous) && Leave(state, previous, state->runtime->allocate(&state->device, bytes, &memory))),
      CEED_ERROR_BACKEND, "Cannot allocate %zu bytes on %s: %s", bytes, state->device.name, state->device.failure);
  *data = state->device.untouched = memory;
  return CEED_ERROR_SUCCESS;
}

void DeviceFree(Ceed ceed, void *data) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (!data) return;
  for (int i = 0; i < state->num_kept; i++) {
    if (state->kept[i] == data) return;
  }
  if (GraphWillUse(ceed, data)) (void)GraphAbandon(ceed);  // A device that has failed fails the next call too.
  // Memory is better freed from the wrong context than not at all.
  const bool has_entered = Enter(state, &previous);

  state->runtime->release(&state->device, data);
  if (has_entered) Leave(state, previous, true);
}

void DeviceFreeKept(Ceed ceed) {
  BackendState *state = StateOf(ceed);

  while (state->num_kept) DeviceFree(ceed, state->kept[--state->num_kept]);
  free(state->kept);
}

// A graph cannot hold a copy that is complete on return. Memory that nothing has used yet can be filled at once, with
// no change in the order of work, and so an operator's first apply can be captured.
static int CopyDuringCapture(Ceed ceed, void *to, CeedMemType to_side, const void *from, size_t bytes) {
  BackendState *state = StateOf(ceed);
  int           previous;

  CEED_REQUIRE(ceed, to_side == CEED_MEM_DEVICE && to == state->device.untouched, CEED_ERROR_UNSUPPORTED,
               "%zu bytes would have to be copied %s the host while the stream is being captured; the data of vectors "
               "and contexts must be on the device before a capture, and stay there until it ends",
               bytes, to_side == CEED_MEM_HOST ? "to" : "from");
  return DRIVER_CHECK(ceed, Enter(state, &previous) &&
                                Leave(state, previous, state->runtime->upload_aside(&state->device, to, from, bytes)));
}

int DeviceCopy(Ceed ceed, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (!bytes || to == from) return CEED_ERROR_SUCCESS;
  if (to_side == CEED_MEM_HOST && from_side == CEED_MEM_HOST) {
    memmove(to, from, bytes);
    return CEED_ERROR_SUCCESS;
  }
  // An upload, such as that of a changed context, may pass the recorded commands that do not use its memory.
  if (from_side == CEED_MEM_DEVICE || GraphWillUse(ceed, to)) CEED_CALL(DRIVER_CHECK(ceed, GraphAbandon(ceed)));
  if (to_side != from_side && DeviceIsRecording(ceed)) return CopyDuringCapture(ceed, to, to_side, from, bytes);
  Timer timer = {0};

  if (to_side != from_side) {
    TimerStart(&timer, ceed, (EventKey){EVENT_COPY, "Copying", to_side == CEED_MEM_HOST ? "to host" : "to device", 0});
    timer.tally.bytes = (double)bytes;
  }
  const bool is_copied =
      Enter(state, &previous) &&
      Leave(state, previous, state->runtime->copy(&state->device, to, to_side, from, from_side, bytes));

  return TimerStop(&timer, DRIVER_CHECK(ceed, is_copied));
}

int DeviceWait(Ceed ceed) {
  BackendState *state = StateOf(ceed);
  int           previous;

  CEED_CALL(DRIVER_CHECK(ceed, GraphAbandon(ceed)));
  return DRIVER_CHECK(ceed, Enter(state, &previous) && Leave(state, previous, state->runtime->wait(&state->device)));
}

int DeviceUpload(Ceed ceed, const void *host, size_t bytes, void **data) {
  BackendState *state   = StateOf(ceed);
  const bool    is_kept = DeviceIsRecording(ceed);
  void         *memory;

  if (is_kept) CEED_CALL(CEED_RESIZE(ceed, state->num_kept + 1, &state->kept));
  CEED_CALL(DeviceAllocate(ceed, bytes, &memory));
  const int err = DeviceCopy(ceed, memory, CEED_MEM_DEVICE, host, CEED_MEM_HOST, bytes);

  if (err) DeviceFree(ceed, memory);
  else *data = memory;
  if (!err && is_kept) state->kept[state->num_kept++] = memory;
  return err;
}

int DeviceZero(Ceed ceed, void *data, size_t bytes) {
  BackendState  *state = StateOf(ceed);
  int            previous;
  const Argument memory = MemoryArgument(data);

  if (!bytes) return CEED_ERROR_SUCCESS;
  if (GraphIsRecording(ceed)) return GraphRecord(ceed, (Command){.zeroed_bytes = bytes, .num_arguments = 1}, &memory);
  return DRIVER_CHECK(
      ceed, Enter(state, &previous) && Leave(state, previous, state->runtime->zero(&state->device, data, bytes)));
}
