#include "failure/faults.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <string.h>

#include "backends/device/backend.h"
#include "failure/mock_driver.h"
#include "interface/ceed/resource.h"

static FaultKind   scheduled_kind;
static atomic_long countdown = -1, host_blocks, host_bytes;  // The CPU backend's threads allocate too.
static atomic_bool has_occurred;
static Holdings    holdings;

void ScheduleFault(FaultKind kind, long num_spared) {
  scheduled_kind = kind;
  countdown      = num_spared;
  has_occurred   = false;
}

bool HasFaultOccurred(void) { return has_occurred; }

Holdings CountHoldings(void) {
  holdings.host_blocks = host_blocks;
  holdings.host_bytes  = host_bytes;
  return holdings;
}

static bool IsDue(FaultKind kind) {
  if (kind != scheduled_kind || countdown-- != 0) return false;
  has_occurred = true;
  return true;
}

// Host allocation

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t item_size);
void *__real_realloc(void *block, size_t bytes);
char *__real_strdup(const char *string);
int   __real_posix_memalign(void **block, size_t alignment, size_t bytes);
void  __real_free(void *block);

static void *Count(void *block, long change) {
  if (!block) return NULL;
  host_blocks += change;
  host_bytes += change * (long)malloc_usable_size(block);
  return block;
}

void *__wrap_malloc(size_t bytes) { return IsDue(FAULT_ALLOCATION) ? NULL : Count(__real_malloc(bytes), 1); }
char *__wrap_strdup(const char *string) { return IsDue(FAULT_ALLOCATION) ? NULL : Count(__real_strdup(string), 1); }

void *__wrap_calloc(size_t count, size_t item_size) {
  return IsDue(FAULT_ALLOCATION) ? NULL : Count(__real_calloc(count, item_size), 1);
}

void *__wrap_realloc(void *block, size_t bytes) {
  if (IsDue(FAULT_ALLOCATION)) return NULL;
  void *moved = __real_realloc(Count(block, -1), bytes);

  Count(moved ? moved : block, 1);
  return moved;
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
  const int err = IsDue(FAULT_ALLOCATION) ? ENOMEM : __real_posix_memalign(block, alignment, bytes);

  if (!err) Count(*block, 1);
  return err;
}

void __wrap_free(void *block) { __real_free(Count(block, -1)); }

// Driver calls. Each of these stands in front of its namesake in `inner`.

static const Driver *inner;

static bool MayCall(Device *device) { return !IsDue(FAULT_DRIVER_CALL) || DriverFail(device, "a scheduled fault"); }

static bool Tally(long *count, bool succeeded) {
  *count += succeeded;
  return succeeded;
}

static bool Open(Device *device) { return MayCall(device) && inner->open(device); }

static bool Compile(Device *device, const Compilation *compilation, Binary *binary, Text *log) {
  const bool succeeded = MayCall(device) && inner->compile(device, compilation, binary, log);

  holdings.modules += succeeded && binary->module;
  return succeeded;
}

static bool Enter(Device *device, int *previous) {
  return Tally(&holdings.entries, MayCall(device) && (!inner->runtime.enter || inner->runtime.enter(device, previous)));
}

static void Leave(Device *device, int previous) {
  holdings.entries--;
  if (inner->runtime.leave) inner->runtime.leave(device, previous);
}

static bool Allocate(Device *device, size_t bytes, void **data) {
  return Tally(&holdings.device_blocks, MayCall(device) && inner->runtime.allocate(device, bytes, data));
}

static void Release(Device *device, void *data) {
  holdings.device_blocks--;
  inner->runtime.release(device, data);
}

static bool Copy(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes) {
  return MayCall(device) && inner->runtime.copy(device, to, to_side, from, from_side, bytes);
}

static bool Zero(Device *device, void *data, size_t bytes) {
  return MayCall(device) && inner->runtime.zero(device, data, bytes);
}

static bool Load(Device *device, const Binary *binary, void **module) {
  return Tally(&holdings.modules, MayCall(device) && inner->runtime.load(device, binary, module));
}

static void Unload(Device *device, void *module) {
  holdings.modules--;
  inner->runtime.unload(device, module);
}

static bool Find(Device *device, void *module, const char *kernel_name, Function *function) {
  return MayCall(device) && inner->runtime.find(device, module, kernel_name, function);
}

static bool Inspect(Device *device, Function *function) {
  return MayCall(device) && inner->runtime.inspect(device, function);
}

static bool Launch(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments) {
  return MayCall(device) && inner->runtime.launch(device, function, grid, arguments, num_arguments);
}

static bool Wait(Device *device) { return MayCall(device) && inner->runtime.wait(device); }

static bool CreateGraph(Device *device, const CommandList *list, void **graph) {
  return Tally(&holdings.device_blocks, MayCall(device) && inner->runtime.graph.create(device, list, graph));
}

static bool UpdateGraph(Device *device, void *graph, const CommandList *list, int index) {
  return MayCall(device) && inner->runtime.graph.update(device, graph, list, index);
}

static bool LaunchGraph(Device *device, void *graph) {
  return MayCall(device) && inner->runtime.graph.launch(device, graph);
}

static void DestroyGraph(Device *device, void *graph) {
  holdings.device_blocks--;
  inner->runtime.graph.destroy(device, graph);
}

// A program uses one driver.
static const Resource *WithFaultyDriver(const Resource *original) {
  static Driver   driver;
  static Resource resource;

  inner                        = original->driver;
  driver                       = *inner;
  driver.open                  = Open;
  driver.compile               = Compile;
  driver.runtime.enter         = Enter;
  driver.runtime.leave         = Leave;
  driver.runtime.allocate      = Allocate;
  driver.runtime.release       = Release;
  driver.runtime.copy          = Copy;
  driver.runtime.zero          = Zero;
  driver.runtime.load          = Load;
  driver.runtime.unload        = Unload;
  driver.runtime.find          = Find;
  driver.runtime.inspect       = Inspect;
  driver.runtime.launch        = Launch;
  driver.runtime.wait          = Wait;
  driver.runtime.graph.create  = CreateGraph;
  driver.runtime.graph.update  = UpdateGraph;
  driver.runtime.graph.launch  = LaunchGraph;
  driver.runtime.graph.destroy = DestroyGraph;
  resource                     = *original;
  resource.driver              = &driver;
  return &resource;
}

// The lines that backends/registry.c would have for the mock driver.
static const Resource mock_resources[] = {
    {"/gpu/mock/gen", .backend = &device_backend, .driver = &mock_driver},
    {"/gpu/mock/shared", .backend = &device_backend, .driver = &mock_driver, .is_deterministic = true},
    {"/gpu/mock/ref", .backend = &device_backend, .driver = &mock_driver, .is_deterministic = true,
     .never_fuses = true},
};

int __real_ResourceParse(const char *request, const Resource **resource, Settings *settings, Text *reason);

int __wrap_ResourceParse(const char *request, const Resource **resource, Settings *settings, Text *reason) {
  *resource = NULL;
  *settings = (Settings){0};
  for (int i = 0; i < COUNT_OF(mock_resources); i++) {
    if (!strcmp(request, mock_resources[i].name)) *resource = &mock_resources[i];
  }
  if (!*resource) CEED_CALL(__real_ResourceParse(request, resource, settings, reason));
  if ((*resource)->driver) *resource = WithFaultyDriver(*resource);
  return CEED_ERROR_SUCCESS;
}
