// Opens and closes a device, and gathers the backend's table.
#include "backends/device/backend.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/assembly/plan.h"
#include "backends/device/assembly/qfunction.h"
#include "backends/device/fused/dense/plan.h"
#include "backends/device/fused/kronecker/plan.h"
#include "backends/device/fused/points/plan.h"
#include "backends/device/fused/tensor/plan.h"
#include "backends/device/generic/packing.h"
#include "backends/device/generic/vector.h"
#include "backends/device/partial/calls.h"
#include "backends/device/runtime/device.h"
#include "backends/device/runtime/graph.h"
#include "backends/device/runtime/state.h"
#include "backends/device/runtime/targets.h"
#include "backends/device/staged/apply.h"
#include "backends/device/staged/assembly.h"
#include "backends/device/tuner/plan.h"
#include "backends/jit/float_mode.h"

static int CheckTarget(Ceed ceed, const Driver *driver) {
  const char *target = ceed->settings.target, *prefix = driver->target_prefix ? driver->target_prefix : "";
  Text        known = {0};

  if (!*target || (TargetLimits(target) && !strncmp(target, prefix, strlen(prefix)))) return CEED_ERROR_SUCCESS;
  AppendTargets(&known, prefix);
  const int err = CEED_RAISE(ceed, CEED_ERROR_UNSUPPORTED, "target is %s; for %s it must be one of %s", target,
                             driver->name, TextString(&known));

  TextFree(&known);
  return err;
}

// A real device plans as the target would, as far as it can launch the result.
static void AdoptTargetLimits(Device *device) {
  DeviceLimits limits = *TargetLimits(device->settings->target);

  if (!device->only_compiles) {
    limits.max_block_threads = (int)SizeMin(limits.max_block_threads, device->limits.max_block_threads);
    limits.max_block_shared_bytes =
        (size_t)SizeMin((CeedSize)limits.max_block_shared_bytes, (CeedSize)device->limits.max_block_shared_bytes);
    limits.has_matrix_cores &= device->limits.has_matrix_cores;
    limits.blocks_can_wait &= device->limits.blocks_can_wait || device->is_cpu;
    limits.orders_blocks &= device->limits.orders_blocks;
  }
  device->limits = limits;
}

static bool OpenDevice(const Driver *driver, Device *device) {
  const fenv_t mode    = EnterDefaultFloatMode();
  const bool   is_open = driver->open(device);

  fesetenv(&mode);
  return is_open;
}

// Makes the Ceed's resource deterministic, which is how planners know to avoid atomicAdd.
static void OrderAllSums(Ceed ceed, BackendState *state) {
  state->ordered                  = *ceed->resource;
  state->ordered.is_deterministic = true;
  ceed->resource                  = &state->ordered;
}

// The list of a Ceed that does not tune starts at the second planner.
static const Planner *const apply_planners[] = {&measured_planner,
                                                &fused_tensor_planner,
                                                &fused_kronecker_planner,
                                                &fused_dense_planner,
                                                &fused_points_planner,
                                                &staged_planner,
                                                NULL};

static int ReadTuningSettings(Ceed ceed, BackendState *state) {
  const char *schedule = getenv("SUMAC_SCHEDULE"), *tunes = getenv("SUMAC_TUNE");

  if (schedule) CEED_CALL(ScheduleParse(ceed, "SUMAC_SCHEDULE", schedule, &state->schedule));
  if (!tunes || !*tunes || !strcmp(tunes, "0")) return CEED_ERROR_SUCCESS;
  state->sweeps_table = !strcmp(tunes, "table");
  CEED_REQUIRE(ceed, state->sweeps_table || !strcmp(tunes, "1"), CEED_ERROR_UNSUPPORTED,
               "SUMAC_TUNE is \"%s\"; it must be 0, 1 or table", tunes);
  state->measuring                        = *ceed->backend;
  state->measuring.planners[ACTION_APPLY] = apply_planners;
  ceed->backend                           = &state->measuring;
  return CEED_ERROR_SUCCESS;
}

static int Open(Ceed ceed) {
  const Driver *driver     = ceed->resource->driver;
  const bool    has_target = ceed->settings.target[0];
  BackendState *state;

  CEED_CALL(CheckTarget(ceed, driver));
  CEED_CALL(CEED_NEW(ceed, 1, &state));
  Device *device = &state->device;

  ceed->backend_state   = state;
  state->driver         = driver;
  state->resource       = ceed->resource;
  device->settings      = &ceed->settings;
  device->only_compiles = has_target && driver->target_prefix;
  CEED_CALL(ReadTuningSettings(ceed, state));
  CEED_CALL(AllocateZeroed(ceed, 1, driver->state_size, &device->state));
  CEED_REQUIRE(ceed, OpenDevice(driver, device), CEED_ERROR_BACKEND, "%s", device->failure);
  CEED_CALL(TextCheck(ceed, &device->definitions));
  CEED_CALL(TextCheck(ceed, &device->identity));
  if (has_target) AdoptTargetLimits(device);
  if (device->lacks_atomic_sums) OrderAllSums(ceed, state);
  state->tuning             = TuningFor(has_target ? ceed->settings.target : device->architecture);
  state->runtime            = device->only_compiles ? &idle_runtime : &driver->runtime;
  ceed->device_name         = device->name;
  ceed->device_id           = driver->target_prefix ? device->queue_id - 1 : -1;
  ceed->lends_device_memory = device->has_pointers;
  // No client can make OpenCL memory, so clients lend host arrays, and some read them back without a sync.
  ceed->syncs_borrowed_outputs = !driver->compiles_cxx;
  CacheOpen(&state->cache);
  if (ceed->is_debug && !state->cache.is_open) {
    printf("The kernel cache \"%s\" is off: %s\n", state->cache.folder.path, state->cache.objection);
  }
  return CEED_ERROR_SUCCESS;
}

static void Close(Ceed ceed) {
  BackendState *state = StateOf(ceed);

  if (!state) return;
  if (state->runtime) KernelsClear(ceed);
  DeviceFreeKept(ceed);
  ceed->resource = state->resource;
  ceed->backend  = state->resource->backend;
  TextFree(&state->prelude);
  TextFree(&state->device.definitions);
  TextFree(&state->device.identity);
  free(state->device.state);
  free(state);
  ceed->backend_state = NULL;
}

// Work stays in order by a wait for the whole device, because the caller may have destroyed the old stream. A capture
// on either stream forbids that wait, which then falls to the first work that is not captured.
static bool SwitchStream(BackendState *state, void *stream) {
  Device     *device            = &state->device;
  void *const old               = device->stream;
  const bool  old_was_recording = device->was_recording;

  if (stream == old) return true;
  device->stream    = stream;
  device->owes_wait = DriverIsRecording(device, state->runtime) || old_was_recording;
  if (device->owes_wait || state->runtime->wait(device)) return true;
  device->stream = old;
  return false;
}

static int SetStream(Ceed ceed, void *handle) {
  BackendState *state = StateOf(ceed);
  void         *stream;
  int           previous;

  CEED_REQUIRE(ceed, state->driver->runtime.is_recording, CEED_ERROR_UNSUPPORTED, "%s cannot take a caller's stream",
               ceed->resource->name);
  memcpy(&stream, handle, sizeof stream);
  return DRIVER_CHECK(ceed, Enter(state, &previous) && Leave(state, previous, SwitchStream(state, stream)));
}

static bool IsShared(Ceed ceed, Ceed other) {
  const Device *a = &StateOf(ceed)->device, *b = &StateOf(other)->device;

  return a->queue_id > 0 && a->queue_id == b->queue_id && !a->stream && !b->stream;
}

static bool TryWait(Ceed ceed) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (GraphIsRecording(ceed) || IsCaptured(state)) return false;
  return Enter(state, &previous) && Leave(state, previous, state->runtime->wait(&state->device));
}

static void MarkRange(Ceed ceed, const char *label) {
  if (StateOf(ceed)->driver->mark_range) StateOf(ceed)->driver->mark_range(&StateOf(ceed)->device, label);
}

static const Planner *const qfunction_planners[] = {&fused_qfunction_planner, &staged_assembly_planner, NULL};
static const Planner *const diagonal_planners[]  = {&fused_points_planner, &fused_assembly_planner,
                                                    &staged_assembly_planner, NULL};
static const Planner *const assembly_planners[]  = {&fused_assembly_planner, &staged_assembly_planner, NULL};

const Backend device_backend = {
    .side              = CEED_MEM_DEVICE,
    .open              = Open,
    .close             = Close,
    .set_stream        = SetStream,
    .memory            = {.allocate  = DeviceAllocate,
                          .release   = DeviceFree,
                          .copy      = DeviceCopy,
                          .wait      = DeviceWait,
                          .is_shared = IsShared},
    .vector            = {.update = DeviceUpdateVector, .reduce = DeviceReduceVector},
    .packer            = {.objection   = DevicePackingObjection,
                          .sample      = DeviceSample,
                          .compress    = DeviceCompress,
                          .narrow      = DeviceNarrow,
                          .least_bytes = LEAST_PACKED_BYTES},
    .apply_restriction = DeviceApplyRestriction,
    .apply_basis       = DeviceApplyBasis,
    .apply_qfunction   = DeviceApplyQFunction,
    .graph             = {.objection    = GraphObjection,
                          .zeroes_first = GraphZeroesFirst,
                          .begin        = GraphBegin,
                          .end          = GraphEnd,
                          .describe     = GraphDescribe,
                          .destroy      = GraphDestroy},
    .profiler          = {.try_wait = TryWait, .mark_range = MarkRange},
    .planners          = {[ACTION_APPLY]       = apply_planners + 1,
                          [ACTION_QFUNCTION]   = qfunction_planners,
                          [ACTION_DIAGONAL]    = diagonal_planners,
                          [ACTION_POINT_BLOCK] = diagonal_planners,
                          [ACTION_MATRIX]      = assembly_planners},
};
