#define _GNU_SOURCE  // For RTLD_DEFAULT, dladdr and dl_iterate_phdr.

#include "core/openmp.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

enum { MAX_RUNTIMES = 32 };  // Each Python package may bring a copy of its own.

// The list only grows, so readers need no lock.
static OpenMpRuntime runtimes[MAX_RUNTIMES];
static atomic_int    num_runtimes;

// The lock guards additions. A fork waits for it, or glibc would leave the child with dl_iterate_phdr's lock taken.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void Lock(void) { pthread_mutex_lock(&lock); }
static void Unlock(void) { pthread_mutex_unlock(&lock); }

// A search of the loaded libraries for one whose name suggests a runtime: libgomp, libomp, libiomp5, libnvomp.
typedef struct {
  int  num_skipped;
  char path[PATH_MAX];
} Search;

static bool EndsSearch(Search *search, const char *path) {
  const char *slash = strrchr(path, '/');

  if (!strstr(slash ? slash : path, "omp") || search->num_skipped-- > 0) return false;
  snprintf(search->path, sizeof search->path, "%s", path);
  return true;
}

#ifdef __APPLE__

static atomic_ullong num_changes;

static void CountChange(const struct mach_header *header, intptr_t slide) { num_changes++; }

static void WatchLoader(void) {
  _dyld_register_func_for_add_image(CountChange);
  _dyld_register_func_for_remove_image(CountChange);
}

static unsigned long long CountLoaderChanges(void) { return num_changes; }

static bool SearchLibraries(Search *search) {
  const char *path;

  for (uint32_t i = 0; (path = _dyld_get_image_name(i)); i++) {
    if (EndsSearch(search, path)) return true;
  }
  return false;
}

#else

static void WatchLoader(void) { pthread_atfork(Lock, Unlock, Unlock); }

static int IterateLibraries(int (*callback)(struct dl_phdr_info *, size_t, void *), void *argument) {
  Lock();
  const int result = dl_iterate_phdr(callback, argument);

  Unlock();
  return result;
}

static int ReadChanges(struct dl_phdr_info *library, size_t size, void *count) {
  *(unsigned long long *)count = library->dlpi_adds + library->dlpi_subs;
  return 1;
}

static unsigned long long CountLoaderChanges(void) {
  unsigned long long count = 0;

  IterateLibraries(ReadChanges, &count);
  return count;
}

static int MatchLibrary(struct dl_phdr_info *library, size_t size, void *search) {
  return EndsSearch(search, library->dlpi_name);
}

static bool SearchLibraries(Search *search) { return IterateLibraries(MatchLibrary, search); }

#endif

// Looks up a symbol, and stores it at `function`, the address of a function pointer.
static void *Bind(void *library, const char *name, void *function) {
  void *symbol = dlsym(library, name);

  memcpy(function, &symbol, sizeof symbol);
  return symbol;
}

// Adds a runtime to the list unless it is there, and returns whether it was added.
static bool Append(const OpenMpRuntime *runtime) {
  int i = 0;

  Lock();
  while (i < num_runtimes && runtimes[i].in_parallel != runtime->in_parallel) i++;
  const bool is_new = i == num_runtimes && i < MAX_RUNTIMES;

  if (is_new) {
    runtimes[i] = *runtime;
    num_runtimes++;
  }
  Unlock();
  return is_new;
}

// Adds the runtime that `scope` defines or depends on, if there is one.
static void AddRuntimeOf(void *scope) {
  OpenMpRuntime runtime = {0};
  Dl_info       owner;
  void         *symbol = Bind(scope, "omp_in_parallel", &runtime.in_parallel);

  if (!symbol || !dladdr(symbol, &owner)) return;
  void *library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);  // NULL if the owner is the program itself.

  if (library) {
    Bind(library, "omp_get_num_places", &runtime.get_num_places);
    Bind(library, "omp_get_place_num_procs", &runtime.get_place_num_procs);
    Bind(library, "omp_get_place_proc_ids", &runtime.get_place_proc_ids);
    Bind(library, "__kmpc_global_num_threads", &runtime.count_threads);
  }
  if (!Append(&runtime) && library) dlclose(library);
}

__attribute__((noinline)) static void FindRuntimes(void) {
  Search search = {0};

  for (int i = 1; SearchLibraries(&search); search.num_skipped = i++) {
    void *library = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);

    if (!library) continue;
    AddRuntimeOf(library);
    dlclose(library);
  }
  AddRuntimeOf(RTLD_DEFAULT);
  dlerror();  // The program must not find our failed look-ups in dlerror.
}

// Searches only if a library has come or gone since the last search.
static void UpdateRuntimes(void) {
  static pthread_once_t once        = PTHREAD_ONCE_INIT;
  static atomic_ullong  searched_at = ULLONG_MAX;

  pthread_once(&once, WatchLoader);
  for (unsigned long long now = CountLoaderChanges(), before; now != searched_at;) {
    FindRuntimes();
    before = now;
    now    = CountLoaderChanges();
    if (now == before) searched_at = now;
  }
}

static bool AnyInRange(int first, int end, OpenMpTest test, void *argument) {
  for (const OpenMpRuntime *runtime = runtimes + first; runtime < runtimes + end; runtime++) {
    if (test(runtime, argument)) return true;
  }
  return false;
}

// The known runtimes come first, so that the threads of a parallel region do not queue for the loader's lock.
bool AnyOpenMpRuntime(OpenMpTest test, void *argument) {
  const int num_known = num_runtimes;

  if (AnyInRange(0, num_known, test, argument)) return true;
  UpdateRuntimes();
  return AnyInRange(num_known, num_runtimes, test, argument);
}
