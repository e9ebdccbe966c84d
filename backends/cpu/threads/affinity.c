#define _GNU_SOURCE  // For cpu_set_t.

#include "backends/cpu/threads/affinity.h"

#include <unistd.h>

#include "core/memory.h"

#ifdef __linux__

#include <sys/syscall.h>

#include "backends/cpu/threads/places.h"
#include "backends/cpu/threads/variables.h"
#include "core/openmp.h"

typedef enum { BIND_NONE, BIND_CLOSE, BIND_SPREAD, BIND_PRIMARY } Binding;

struct Affinity {
  Binding   binding;
  cpu_set_t original;  // The processors on which the caller could run before it was pinned.
  pid_t     pinned;    // The caller's thread that is pinned, or zero.
  Places    places;
};

static bool ListsPlaces(void) { return Variable("OMP_PLACES") || Variable("GOMP_CPU_AFFINITY"); }

// Reads only the first entry of OMP_PROC_BIND, because later entries are for nested regions.
static Binding RequestedBinding(void) {
  static const struct {
    const char *name;
    Binding     binding;
  } bindings[]     = {{"false", BIND_NONE},    {"true", BIND_CLOSE},      {"close", BIND_CLOSE},
                      {"spread", BIND_SPREAD}, {"primary", BIND_PRIMARY}, {"master", BIND_PRIMARY}};
  const char *text = Variable("OMP_PROC_BIND");

  for (int i = 0; text && i < COUNT_OF(bindings); i++) {
    if (ReadWord(&text, bindings[i].name) && (IsAtEnd(text) || ReadWord(&text, ","))) return bindings[i].binding;
  }
  if (text) WarnOfVariable("OMP_PROC_BIND", "true, false, close, spread or primary");
  return ListsPlaces() ? BIND_CLOSE : BIND_NONE;
}

static void AddRuntimePlace(const OpenMpRuntime *runtime, int place, cpu_set_t *set) {
  const int count = runtime->get_place_num_procs(place);
  int       ids[CPU_SETSIZE];

  if (count > CPU_SETSIZE) return;
  runtime->get_place_proc_ids(place, ids);
  for (int i = 0; i < count; i++) CPU_SET(ids[i], set);
}

// An OpenMP runtime that has pinned the caller to its first place still knows the processors that the process was
// given.
static bool AllowRuntimePlaces(const OpenMpRuntime *runtime, void *argument) {
  Affinity *affinity   = argument;
  const int num_places = OpenMpHasStarted(runtime) && runtime->get_num_places ? runtime->get_num_places() : 0;
  cpu_set_t first      = {0};

  if (num_places > 0) AddRuntimePlace(runtime, 0, &first);
  if (!CPU_EQUAL(&first, &affinity->original)) return false;
  for (int place = 1; place < num_places; place++) AddRuntimePlace(runtime, place, &affinity->places.allowed);
  // The search goes on, because a runtime that started second may know only the place to which the first pinned the
  // caller.
  return false;
}

static bool IsYetToStart(const OpenMpRuntime *runtime, void *unused) { return !OpenMpHasStarted(runtime); }

int AffinityCreate(Ceed ceed, Affinity **affinity) {
  CEED_CALL(CEED_NEW(ceed, 1, affinity));
  Affinity *fresh = *affinity;

  // The query fails on a machine with more than CPU_SETSIZE processors, where nothing is then pinned.
  if (sched_getaffinity(0, sizeof fresh->original, &fresh->original)) return CEED_ERROR_SUCCESS;
  fresh->places.allowed = fresh->original;
  fresh->binding        = RequestedBinding();
  if (fresh->binding || Variable("KMP_AFFINITY")) AnyOpenMpRuntime(AllowRuntimePlaces, fresh);
  if (fresh->binding) ListPlaces(&fresh->places);
  return CEED_ERROR_SUCCESS;
}

void AffinityYieldTo(Affinity *affinity, const Affinity *first) {
  affinity->binding = BIND_NONE;
  if (first->binding && CPU_EQUAL(&affinity->original, &first->places.sets[0])) {
    affinity->places.allowed = first->places.allowed;
  }
}

// With more threads than places, neighbours share a place. With more threads than processors, they are dealt out in
// turn, so that a small job, which uses only the first threads, still gets several processors.
static const cpu_set_t *CpusOf(const Affinity *affinity, int thread, int num_threads) {
  const Places *places = &affinity->places;

  if (affinity->binding == BIND_NONE) return &places->allowed;
  if (affinity->binding == BIND_PRIMARY) return &places->sets[0];
  if (affinity->binding == BIND_CLOSE && num_threads <= places->count) return &places->sets[thread];
  if (num_threads > places->count * CPU_COUNT(&places->sets[0])) return &places->sets[thread % places->count];
  return &places->sets[thread * places->count / num_threads];
}

int AffinityCountCpus(const Affinity *affinity, int num_threads) {
  cpu_set_t used = {0};

  for (int t = 0; t < num_threads; t++) CPU_OR(&used, &used, CpusOf(affinity, t, num_threads));
  return CPU_COUNT(&used) ? CPU_COUNT(&used) : (int)sysconf(_SC_NPROCESSORS_ONLN);
}

// If the system refuses to pin a thread, only speed is lost, so that is no error.
void AffinityApply(Affinity *affinity, pthread_t id, int thread, int num_threads) {
  if (!affinity->binding && (thread == 0 || CPU_EQUAL(&affinity->places.allowed, &affinity->original))) return;
  if (thread == 0) {
    // A runtime that starts later would mistake the pinned place for all the process's processors, and crowd its
    // threads there.
    if (affinity->pinned || AnyOpenMpRuntime(IsYetToStart, NULL)) return;
    affinity->pinned = (pid_t)syscall(SYS_gettid);
  }
  pthread_setaffinity_np(id, sizeof(cpu_set_t), CpusOf(affinity, thread, num_threads));
}

// A thread that the program has moved meanwhile stays where it is.
static void Unpin(const Affinity *affinity, pid_t thread) {
  cpu_set_t now;

  if (sched_getaffinity(thread, sizeof now, &now) || !CPU_EQUAL(&now, &affinity->places.sets[0])) return;
  sched_setaffinity(thread, sizeof affinity->original, &affinity->original);
}

void AffinityUndo(const Affinity *affinity) {
  if (!affinity->pinned) return;
  const bool is_in_this_process = !syscall(SYS_tgkill, getpid(), affinity->pinned, 0);

  if (is_in_this_process) Unpin(affinity, affinity->pinned);
  Unpin(affinity, 0);
}

#else

struct Affinity {
  int num_cpus;
};

int AffinityCreate(Ceed ceed, Affinity **affinity) {
  CEED_CALL(CEED_NEW(ceed, 1, affinity));
  (*affinity)->num_cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
  return CEED_ERROR_SUCCESS;
}

void AffinityYieldTo(Affinity *affinity, const Affinity *first) {}
int  AffinityCountCpus(const Affinity *affinity, int num_threads) { return affinity->num_cpus; }
void AffinityApply(Affinity *affinity, pthread_t id, int thread, int num_threads) {}
void AffinityUndo(const Affinity *affinity) {}

#endif
