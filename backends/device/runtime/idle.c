#include "backends/device/runtime/idle.h"

#include <stdlib.h>
#include <string.h>

static bool IsRecording(Device *device) { return false; }

// The handles need only differ from each other.
static bool Allocate(Device *device, size_t bytes, void **data) { return DriverAllocate(device, 0, data); }

static void Release(Device *device, void *data) { free(data); }

static bool Copy(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  if (to_side == CEED_MEM_HOST) memset(to, 0, bytes);
  return true;
}

static bool Zero(Device *device, void *data, size_t bytes) { return true; }

static bool Load(Device *device, const Binary *binary, void **module) { return Allocate(device, 0, module); }

static bool Find(Device *device, void *module, const char *kernel_name, Function *function) { return true; }

static bool Inspect(Device *device, Function *function) {
  function->attributes.max_threads = device->limits.max_block_threads;
  return true;
}

static bool Launch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments) {
  return true;
}

static bool Wait(Device *device) { return true; }

static bool CreateGraph(Device *device, const CommandList *list, void **graph) { return Allocate(device, 0, graph); }

static bool UpdateGraph(Device *device, void *graph, const CommandList *list, int index) { return true; }

static bool LaunchGraph(Device *device, void *graph) { return true; }

const Runtime idle_runtime = {
    .is_recording = IsRecording,
    .allocate     = Allocate,
    .release      = Release,
    .copy         = Copy,
    .zero         = Zero,
    .load         = Load,
    .unload       = Release,
    .find         = Find,
    .inspect      = Inspect,
    .launch       = Launch,
    .wait         = Wait,
    .graph        = {.create = CreateGraph, .update = UpdateGraph, .launch = LaunchGraph, .destroy = Release},
};

static bool Refuse(Device *device, int *previous) { return DriverCheckProcess(device); }

static void Abandon(Device *device, void *handle) {}

// Only clean-up goes on after `enter` has failed, and what it would free is the parent's.
const Runtime forked_runtime = {.enter = Refuse, .release = Abandon, .unload = Abandon, .graph.destroy = Abandon};
