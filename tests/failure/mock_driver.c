// The smallest whole driver, and a pattern for a new one. Its device memory is host memory and its binaries are their
// sources. Kernels do not run: a launch only checks what a real device would trip over.
#include "failure/mock_driver.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/runtime/targets.h"

// A block of device memory. Handles point to these, so the library cannot use one as an address.
typedef struct Buffer {
  struct Buffer *next;
  size_t         bytes;
  char           data[];
} Buffer;

typedef struct {
  Buffer *buffers;
} State;

enum { CAPACITY_BYTES = 1 << 30 };

static bool Open(Device *device) {
  snprintf(device->name, sizeof device->name, "Mock device");
  device->limits     = *TargetLimits("sm_90");
  device->has_graphs = true;
  device->addresses  = ADDRESSES_GENERIC;
  TextAppend(&device->identity, "mock 1");
  return true;
}

static bool Compile(Device *device, const Compilation *compilation, Binary *binary, Text *log) {
  binary->size = strlen(compilation->source);
  if (!DriverAllocate(device, binary->size, &binary->code)) return false;
  memcpy(binary->code, compilation->source, binary->size);
  return true;
}

// Memory

// The link that points to a handle's buffer. Using a handle that is not live is a fault of the library's.
static Buffer **LinkTo(Device *device, const void *handle) {
  Buffer **link = &((State *)device->state)->buffers;

  while (*link && *link != handle) link = &(*link)->next;
  if (!*link) abort();
  return link;
}

static char *Address(Device *device, const void *memory, CeedMemType side, size_t bytes) {
  if (side == CEED_MEM_HOST) return (char *)memory;
  Buffer *buffer = *LinkTo(device, memory);

  if (bytes > buffer->bytes) abort();
  return buffer->data;
}

static bool Allocate(Device *device, size_t bytes, void **data) {
  State  *state = device->state;
  Buffer *buffer;

  if (bytes > CAPACITY_BYTES) return DriverFail(device, "out of memory");
  if (!DriverAllocate(device, sizeof *buffer + bytes, &buffer)) return false;
  buffer->next  = state->buffers;
  buffer->bytes = bytes;
  *data = state->buffers = buffer;
  return true;
}

static void Release(Device *device, void *data) {
  *LinkTo(device, data) = ((Buffer *)data)->next;
  free(data);
}

static bool Copy(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  memmove(Address(device, to, to_side, bytes), Address(device, from, from_side, bytes), bytes);
  return true;
}

static bool Zero(Device *device, void *data, size_t bytes) {
  memset(Address(device, data, CEED_MEM_DEVICE, bytes), 0, bytes);
  return true;
}

// Kernels

static bool Load(Device *device, const Binary *binary, void **module) {
  if (!DriverAllocate(device, binary->size, module)) return false;
  memcpy(*module, binary->code, binary->size);
  return true;
}

static void Unload(Device *device, void *module) { free(module); }

static bool Find(Device *device, void *module, const char *kernel_name, Function *function) {
  function->handle = strstr(module, kernel_name);
  return function->handle || DriverFail(device, "there is no kernel %s", kernel_name);
}

static bool Inspect(Device *device, Function *function) {
  function->attributes.max_threads = device->limits.max_block_threads;
  return true;
}

static bool Launch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments) {
  for (int i = 0; i < num_arguments; i++) {
    if (arguments[i].kind == ARGUMENT_MEMORY && arguments[i].memory) LinkTo(device, arguments[i].memory);
  }
  return grid.num_threads <= function->attributes.max_threads || DriverFail(device, "the block is too large");
}

static bool Wait(Device *device) { return true; }

// Graphs, which a driver need not have

static bool UpdateGraph(Device *device, void *graph, const CommandList *list, int index) {
  const Command  *command   = &list->commands[index];
  const Argument *arguments = ArgumentsOf(list, command);

  if (command->function) return Launch(device, command->function, command->grid, arguments, command->num_arguments);
  return Zero(device, (void *)arguments->memory, command->zeroed_bytes);
}

static bool CreateGraph(Device *device, const CommandList *list, void **graph) {
  for (int i = 0; i < list->num_commands; i++) {
    if (!UpdateGraph(device, NULL, list, list->order[i])) return false;
  }
  return Allocate(device, 1, graph);
}

static bool LaunchGraph(Device *device, void *graph) { return LinkTo(device, graph); }

const Driver mock_driver = {
    .name         = "Mock",
    .extension    = "cu",
    .compiles_cxx = true,
    .user_kernel  = -1,
    .state_size   = sizeof(State),
    .open         = Open,
    .compile      = Compile,
    .runtime      = {.allocate = Allocate,
                     .release  = Release,
                     .copy     = Copy,
                     .zero     = Zero,
                     .load     = Load,
                     .unload   = Unload,
                     .find     = Find,
                     .inspect  = Inspect,
                     .launch   = Launch,
                     .wait     = Wait,
                     .graph    = {.create = CreateGraph, .update = UpdateGraph, .launch = LaunchGraph, .destroy = Release}},
};
