// A Ceed's kernels: each is built once, from the disk cache if it can be, and kept until the Ceed ends.
#include <stdlib.h>
#include <string.h>

#include "backends/device/backend_state.h"
#include "backends/device/jit/build.h"

struct Kernel {
  Ceed     ceed;
  Kernel  *next;
  Digest   key;
  Function function;
  Text     rejection;  // The compiler's log, if there is no function.
  char     name[];
};

static int KernelCreate(Ceed ceed, const char *name, Digest key, Kernel **kernel) {
  CEED_CALL(AllocateZeroed(ceed, 1, sizeof **kernel + strlen(name) + 1, kernel));
  (*kernel)->ceed = ceed;
  (*kernel)->key  = key;
  memcpy((*kernel)->name, name, strlen(name));
  return CEED_ERROR_SUCCESS;
}

static Kernel *Find(const BackendState *state, Digest key) {
  Kernel *kernel = state->kernels;

  while (kernel && !DigestsEqual(kernel->key, key)) kernel = kernel->next;
  return kernel;
}

static void Remember(BackendState *state, Kernel *kernel) {
  kernel->next   = state->kernels;
  state->kernels = kernel;
}

static int FindOrBuild(Ceed ceed, const char *source, const char *name, Kernel **kernel) {
  BackendState *state = StateOf(ceed);
  Digest        key   = DigestString(DigestString(EmptyDigest(), name), source);
  Unit          unit  = {0};
  Kernel       *fresh = NULL;
  int           err   = CEED_ERROR_SUCCESS;

  // Embedded files cannot change, so without a user's file the generated text is enough to know a kernel by.
  if ((*kernel = Find(state, key))) return CEED_ERROR_SUCCESS;
  CEED_TRY(UnitCreate(ceed, name, source, &unit));
  if (unit.has_user_source) key = DigestString(key, unit.expanded.data);
  if ((*kernel = Find(state, key))) goto done;
  CEED_TRY(KernelCreate(ceed, name, key, &fresh));
  CEED_TRY(UnitBuild(&unit, &fresh->function, &fresh->rejection));
  Remember(state, fresh);
  *kernel = fresh;
  fresh   = NULL;
done:
  if (fresh) TextFree(&fresh->rejection);
  free(fresh);
  UnitFree(&unit);
  return err;
}

int KernelBuild(Ceed ceed, const Text *source, const char *name, Kernel **kernel, Text *objection) {
  const Driver *driver = StateOf(ceed)->driver;
  Kernel       *found;

  *kernel = NULL;
  CEED_CALL(TextCheck(ceed, source));
  CEED_CALL(FindOrBuild(ceed, TextString(source), name, &found));
  if (!found->rejection.length) {
    *kernel = found;
    return CEED_ERROR_SUCCESS;
  }
  CEED_REQUIRE(ceed, objection && !driver->compiles_cxx, CEED_ERROR_BACKEND, "%s cannot compile the kernel %s:\n%s",
               driver->name, name, TextString(&found->rejection));
  TextAppend(objection, "%s cannot compile the kernel %s:\n%s", driver->name, name, TextString(&found->rejection));
  return CEED_ERROR_SUCCESS;
}

int KernelFromUser(CeedQFunction qf, Kernel **kernel) {
  Ceed          ceed   = CeedOf(qf);
  BackendState *state  = StateOf(ceed);
  void         *handle = state->driver->user_kernel < 0 ? NULL : qf->user_kernels[state->driver->user_kernel];
  const Digest  key    = DigestBytes(EmptyDigest(), &handle, sizeof handle);
  Kernel       *found  = Find(state, key);
  int           previous;

  *kernel = NULL;
  if (!handle) return CEED_ERROR_SUCCESS;
  if (!found) {
    CEED_CALL(KernelCreate(ceed, "(the user's)", key, &found));
    found->function.handle = handle;
    Remember(state, found);
  }
  // Asked each time: the user may have unloaded one kernel and got the same handle for another.
  CEED_CALL(DRIVER_CHECK(ceed, Enter(state, &previous) &&
                                   Leave(state, previous, state->runtime->inspect(&state->device, &found->function))));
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
  CEED_REQUIRE(ceed,
               Enter(state, &previous) &&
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

void KernelsClear(BackendState *state) {
  int        previous;
  const bool has_entered = Enter(state, &previous);

  if (has_entered) state->runtime->wait(&state->device);
  while (state->kernels) {
    Kernel *kernel = state->kernels;

    state->kernels = kernel->next;
    if (kernel->function.module) state->runtime->unload(&state->device, &kernel->function);
    TextFree(&kernel->rejection);
    free(kernel);
  }
  if (has_entered) Leave(state, previous, true);
}
