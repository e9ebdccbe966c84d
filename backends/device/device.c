// Device memory.
#include <string.h>

#include "backends/device/backend_state.h"

const DeviceLimits *DeviceLimitsOf(Ceed ceed) { return &StateOf(ceed)->device.limits; }

bool DeviceIsRecording(Ceed ceed) {
  BackendState *state = StateOf(ceed);

  return state->runtime->is_recording && state->runtime->is_recording(&state->device);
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
  *data = memory;
  return CEED_ERROR_SUCCESS;
}

void DeviceFree(Ceed ceed, void *data) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (!data) return;
  // Memory is better freed from the wrong context than not at all.
  const bool has_entered = Enter(state, &previous);

  state->runtime->release(&state->device, data);
  if (has_entered) Leave(state, previous, true);
}

int DeviceCopy(Ceed ceed, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (!bytes || to == from) return CEED_ERROR_SUCCESS;
  if (to_side == CEED_MEM_HOST && from_side == CEED_MEM_HOST) {
    memmove(to, from, bytes);
    return CEED_ERROR_SUCCESS;
  }
  return DRIVER_CHECK(
      ceed, Enter(state, &previous) &&
                Leave(state, previous, state->runtime->copy(&state->device, to, to_side, from, from_side, bytes)));
}

int DeviceWait(Ceed ceed) {
  BackendState *state = StateOf(ceed);
  int           previous;

  return DRIVER_CHECK(ceed, Enter(state, &previous) && Leave(state, previous, state->runtime->wait(&state->device)));
}

int DeviceUpload(Ceed ceed, const void *host, size_t bytes, void **data) {
  void *memory;

  CEED_CALL(DeviceAllocate(ceed, bytes, &memory));
  const int err = DeviceCopy(ceed, memory, CEED_MEM_DEVICE, host, CEED_MEM_HOST, bytes);

  if (err) DeviceFree(ceed, memory);
  else *data = memory;
  return err;
}

int DeviceZero(Ceed ceed, void *data, size_t bytes) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (!bytes) return CEED_ERROR_SUCCESS;
  return DRIVER_CHECK(
      ceed, Enter(state, &previous) && Leave(state, previous, state->runtime->zero(&state->device, data, bytes)));
}
