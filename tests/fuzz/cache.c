// Whatever a cache entry holds, building its kernel succeeds. The input is tried as the entry's file, which must be a
// miss, and as the data of an entry whose check is right, which reaches the code that unpacks it.
#include <dirent.h>
#include <inttypes.h>

#include "backends/device/runtime/build.h"
#include "fuzz/sandbox.h"

#define SOURCE "JIT_KERNEL(Empty)() {}\n"

// Returns whether the module has the kernel.
static bool Build(void) {
  BackendState *state  = StateOf(SharedCeed());
  Module        module = {0};
  Unit          unit;

  if (!state->prelude.length) TextAppend(&state->prelude, "\n");  // The true one would take most of the time.
  REQUIRE(!UnitCreate(SharedCeed(), NULL, "Empty", SOURCE, &unit) && !UnitBuild(&unit, &module) && module.handle);
  const bool has_kernel = strstr(module.handle, SOURCE);

  state->runtime->unload(&state->device, module.handle);
  UnitFree(&unit);
  return has_kernel;
}

// Builds the kernel in the empty cache, to learn its entry's key and path.
static void FindEntry(Digest *key, Text *path) {
  REQUIRE(Build());
  DIR *listing = opendir(Folder());

  REQUIRE(listing);
  for (const struct dirent *item; (item = readdir(listing));) {
    if (sscanf(item->d_name, "%16" SCNx64 "%16" SCNx64, &key->high, &key->low) != 2) continue;
    TextAppend(path, "%s/%s", Folder(), item->d_name);
  }
  closedir(listing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Digest key;
  static Text   path;

  if (!path.length) FindEntry(&key, &path);
  REQUIRE(WriteFile(path.data, data, size) && Build());
  CacheWrite(&StateOf(SharedCeed())->cache, key, data, size);
  Build();
  return 0;
}
