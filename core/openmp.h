// The OpenMP runtimes that the program has loaded. The library links none, and starts none.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Functions of the OpenMP API, by the same names. The functions for places are NULL in old runtimes.
typedef struct {
  int (*in_parallel)(void);
  int (*get_num_places)(void);
  int (*get_place_num_procs)(int place);
  void (*get_place_proc_ids)(int place, int *ids);
  int (*count_threads)(void *unused);  // Only LLVM's and Intel's runtimes have this.
} OpenMpRuntime;

// Call this first: any other query starts LLVM's runtime, which ends the process if a second copy of it is running.
static inline bool OpenMpHasStarted(const OpenMpRuntime *runtime) {
  return !runtime->count_threads || runtime->count_threads(NULL);
}

typedef bool (*OpenMpTest)(const OpenMpRuntime *runtime, void *argument);

// Whether any runtime passes the test, however and whenever it was loaded. A runtime that has been found stays
// loaded, so that no other thread can unload it during a test.
bool AnyOpenMpRuntime(OpenMpTest test, void *argument);
