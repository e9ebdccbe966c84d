#include "backends/device/runtime/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/runtime/build.h"
#include "backends/device/runtime/graph.h"
#include "backends/device/runtime/state.h"
#include "backends/device/source/adapt.h"
#include "core/profile/timer.h"

struct CachedModule {
  CachedModule *next;
  Digest        key;
  Module        module;
};

struct Kernel {
  Kernel             *next;
  Ceed                ceed;
  const CachedModule *cached;  // NULL for a kernel of the user's.
  Function            function;
  char                name[];
};

static CachedModule *FindModule(const BackendState *state, Digest key) {
  CachedModule *cached = state->modules;

  while (cached && !DigestsEqual(cached->key, key)) cached = cached->next;
  return cached;
}

static int FindOrBuildModule(Ceed ceed, CeedQFunction qf, const char *source, const char *kernel_name,
                             CachedModule **cached) {
  BackendState *state = StateOf(ceed);
  Digest        key   = DigestString(EmptyDigest(), source);
  Unit          unit  = {0};
  CachedModule *fresh = NULL;
  int           err   = CEED_ERROR_SUCCESS;

  // Embedded files cannot change, so without a user's file the generated text is enough to identify a module.
  *cached = FindModule(state, key);
  if (*cached) return CEED_ERROR_SUCCESS;
  CEED_TRY(UnitCreate(ceed, qf, kernel_name, source, &unit));
  if (unit.sources.num_headers) key = DigestSources(key, &unit.sources);
  *cached = FindModule(state, key);
  if (*cached) goto done;
  CEED_TRY(CEED_NEW(ceed, 1, &fresh));
  CEED_TRY(UnitBuild(&unit, &fresh->module));
  fresh->key  = key;
  fresh->next = state->modules;
  *cached = state->modules = fresh;
  fresh                    = NULL;
done:
  free(fresh);
  UnitFree(&unit);
  return err;
}

static int CreateKernel(Ceed ceed, const CachedModule *cached, const char *name, Kernel **kernel) {
  CEED_CALL(AllocateZeroed(ceed, 1, sizeof **kernel + strlen(name) + 1, kernel));
  (*kernel)->ceed   = ceed;
  (*kernel)->cached = cached;
  (*kernel)->next   = StateOf(ceed)->kernels;
  memcpy((*kernel)->name, name, strlen(name) + 1);
  StateOf(ceed)->kernels = *kernel;
  return CEED_ERROR_SUCCESS;
}

// Finds and inspects the kernel's function; it can be repeated after a failure. `max_threads` is positive once it has
// succeeded.
static bool Resolve(BackendState *state, Kernel *kernel) {
  const Runtime *runtime  = state->runtime;
  Function      *function = &kernel->function;
  int            previous;

  if (!Enter(state, &previous)) return false;
  const bool is_found =
      function->handle || runtime->find(&state->device, kernel->cached->module.handle, kernel->name, function);
  const bool is_resolved = is_found && runtime->inspect(&state->device, function);

  if (!is_resolved) function->attributes.max_threads = 0;
  return Leave(state, previous, is_resolved);
}

static int FindKernel(Ceed ceed, const CachedModule *cached, const char *name, Kernel **kernel) {
  Kernel *found = StateOf(ceed)->kernels;

  while (found && (found->cached != cached || strcmp(found->name, name))) found = found->next;
  if (!found) {
    CEED_CALL(CreateKernel(ceed, cached, name, &found));
    found->function.attributes = cached->module.attributes;
  }
  if (!found->function.attributes.max_threads) CEED_CALL(DRIVER_CHECK(ceed, Resolve(StateOf(ceed), found)));
  *kernel = found;
  return CEED_ERROR_SUCCESS;
}

#define REJECTION_FORMAT "%s cannot compile the kernel %s:\n%s"

int KernelBuild(Ceed ceed, CeedQFunction qf, const Text *source, const char *name, Kernel **kernel, Text *objection) {
  const Driver *driver = StateOf(ceed)->driver;
  CachedModule *cached;

  *kernel = NULL;
  CEED_CALL(TextCheck(ceed, source));
  if (qf && qf->source.has_duals && !driver->compiles_cxx && objection) {
    TextAppend(objection, "%s has no overloaded operators, which a derivative needs", driver->name);
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(FindOrBuildModule(ceed, qf, TextString(source), name, &cached));
  if (cached->module.handle) return FindKernel(ceed, cached, name, kernel);
  const char *log = TextString(&cached->module.rejection);

  CEED_REQUIRE(ceed, objection && (!driver->compiles_cxx || strstr(log, DECLINED)), CEED_ERROR_BACKEND,
               "%s" REJECTION_FORMAT, QFunctionRules(qf), driver->name, name, log);
  TextAppend(objection, REJECTION_FORMAT, driver->name, name, log);
  return CEED_ERROR_SUCCESS;
}

int KernelFromUser(Ceed ceed, CeedQFunction qf, Kernel **kernel) {
  BackendState *state  = StateOf(ceed);
  void         *handle = state->driver->user_kernel < 0 ? NULL : qf->user_kernels[state->driver->user_kernel];
  Kernel       *found  = state->kernels;

  *kernel = NULL;
  if (!handle) return CEED_ERROR_SUCCESS;
  while (found && (found->cached || found->function.handle != handle)) found = found->next;
  if (!found) CEED_CALL(CreateKernel(ceed, NULL, "of the user's", &found));
  found->function.handle = handle;
  // The kernel is inspected each time, since the user may have unloaded one kernel and been given the same handle for
  // another.
  CEED_CALL(DRIVER_CHECK(ceed, Resolve(state, found)));
  *kernel = found;
  return CEED_ERROR_SUCCESS;
}

const KernelAttributes *KernelAttributesOf(const Kernel *kernel) { return &kernel->function.attributes; }

int KernelLaunch(Kernel *kernel, Grid grid, const Argument *arguments, int num_arguments) {
  Ceed                ceed   = kernel->ceed;
  BackendState       *state  = StateOf(ceed);
  const DeviceLimits *limits = &state->device.limits;
  int                 previous;

  if (grid.num_blocks <= 0) return CEED_ERROR_SUCCESS;
  CEED_REQUIRE(
      ceed,
      grid.num_blocks <= INT_MAX && grid.num_threads <= limits->max_block_threads &&
          grid.shared_bytes <= limits->max_block_shared_bytes && num_arguments <= MAX_KERNEL_ARGUMENTS,
      CEED_ERROR_BACKEND,
      "The kernel %s needs %td blocks, %d threads, %zu bytes of shared memory and %d arguments; the limits are "
      "%d, %d, %zu and %d",
      kernel->name, grid.num_blocks, grid.num_threads, grid.shared_bytes, num_arguments, INT_MAX,
      limits->max_block_threads, limits->max_block_shared_bytes, MAX_KERNEL_ARGUMENTS);
  Timer *timer = RunningTimer(ceed);

  if (timer)
    timer->spilled_bytes =
        (size_t)SizeMax((CeedSize)timer->spilled_bytes, (CeedSize)KernelAttributesOf(kernel)->spilled_bytes);
  // A user's kernel takes its arrays inside a struct, where a graph would not see them.
  if (GraphIsRecording(ceed) && kernel->cached) {
    return GraphRecord(ceed, (Command){.function = &kernel->function, .grid = grid, .num_arguments = num_arguments},
                       arguments);
  }
  CEED_REQUIRE(ceed,
               GraphAbandon(ceed) && Enter(state, &previous) &&
                   Leave(state, previous,
                         state->runtime->launch(&state->device, &kernel->function, grid, arguments, num_arguments)),
               CEED_ERROR_BACKEND, "%s cannot launch the kernel %s: %s", state->driver->name, kernel->name,
               state->device.failure);
  return CEED_ERROR_SUCCESS;
}

void KernelDescribe(const Kernel *kernel, Grid grid, Text *description) {
  const KernelAttributes *attributes = KernelAttributesOf(kernel);

  TextAppend(description, "Kernel %s: %d threads per block", kernel->name, grid.num_threads);
  if (attributes->num_registers) TextAppend(description, ", %d registers", attributes->num_registers);
  if (attributes->spilled_bytes) TextAppend(description, ", %zu bytes spilled", attributes->spilled_bytes);
  TextAppend(description, ", %zu bytes of shared memory\n", grid.shared_bytes);
}

void KernelsClear(Ceed ceed) {
  BackendState *state = StateOf(ceed);
  int           previous;
  const bool    has_entered = Enter(state, &previous);

  if (has_entered) state->runtime->wait(&state->device);
  while (state->kernels) {
    Kernel *kernel = state->kernels;

    state->kernels = kernel->next;
    if (kernel->function.handle && state->runtime->forget) state->runtime->forget(&state->device, &kernel->function);
    free(kernel);
  }
  while (state->modules) {
    CachedModule *cached = state->modules;

    state->modules = cached->next;
    if (cached->module.handle) state->runtime->unload(&state->device, cached->module.handle);
    TextFree(&cached->module.rejection);
    free(cached);
  }
  if (has_entered) Leave(state, previous, true);
}
