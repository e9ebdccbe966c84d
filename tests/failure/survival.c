// Runs each program once for every allocation and every driver call in it, with that one failing. The failure must
// either be reported once, after which the program both gives up and tries again, or be made good. Whatever runs to
// its end must give the results of a run without faults, and nothing may leak.
#include <setjmp.h>
#include <stdlib.h>

#include "failure/programs.h"

typedef struct {
  CeedSize   count;
  CeedScalar values[2048];
} Results;

static struct {
  bool       gives_up, has_failed;
  jmp_buf    exit;
  CeedObject held[32];
  int        num_held;
  Results    results;
} run;

void *Hold(void *handle) {
  if (run.num_held == COUNT_OF(run.held)) abort();
  return run.held[run.num_held++] = handle;
}

void Record(CeedSize count, const CeedScalar *values) {
  if (run.results.count + count > COUNT_OF(run.results.values)) abort();
  memcpy(&run.results.values[run.results.count], values, (size_t)count * sizeof *values);
  run.results.count += count;
}

bool MustRepeat(int result, const char *call) {
  const bool has_no_ceed = !strncmp(call, "CeedInit(", strlen("CeedInit("));
  const bool is_excused  = HasFaultOccurred() && !run.has_failed;

  Expect(__FILE__, __LINE__, errors.count == (result && !has_no_ceed) && (has_no_ceed || errors.code == result), call);
  errors = (Errors){0};
  if (!result) return false;
  Expect(__FILE__, __LINE__, is_excused, call);
  run.has_failed = true;
  if (run.gives_up || !is_excused) longjmp(run.exit, 1);
  return true;
}

// Returns whether the program ran to its end.
static bool Run(Ceed ceed, void (*program)(Ceed), bool gives_up) {
  volatile bool has_finished = false;

  run.gives_up      = gives_up;
  run.has_failed    = false;
  run.results.count = 0;
  errors            = (Errors){0};
  if (!setjmp(run.exit)) {
    program(ceed);
    has_finished = true;
  }
  // In the order of creation, so that the parts go before what is made of them. A lock that was left would refuse.
  for (int i = 0; i < run.num_held; i++) EXPECT_EQUAL(CeedObjectDestroy(&run.held[i]), CEED_ERROR_SUCCESS);
  run.num_held = 0;
  return has_finished;
}

static void FailEach(Ceed ceed, const Script *script, FaultKind kind) {
  SetCase("%s", script->name);
  ScheduleFault(kind, -1);
  EXPECT(Run(ceed, script->run, true));
  const Results  expected = run.results;
  const Holdings before   = CountHoldings();  // With the kernels that the Ceed keeps: a damaged source would add one.
  long           n        = 0;

  for (bool has_occurred = true; has_occurred; n++) {
    for (int gives_up = 1; gives_up >= 0; gives_up--) {
      SetCase("%s, failure %ld, then %s", script->name, n, gives_up ? "giving up" : "trying again");
      ScheduleFault(kind, n);
      if (Run(ceed, script->run, gives_up)) {
        EXPECT_EQUAL(run.results.count, expected.count);
        EXPECT_ARRAY(expected.count, run.results.values, expected.values);
      }
      has_occurred = HasFaultOccurred();
      ExpectHoldings(before);
      if (!run.has_failed) break;
    }
  }
  ScheduleFault(kind, -1);
  EXPECT(n > 1);
  printf("%s: failed each of %ld %s\n", script->name, n - 1, kind == FAULT_ALLOCATION ? "allocations" : "driver calls");
}

static Ceed OpenNotingCeed(void) {
  Ceed ceed = Keep(OpenCeed(TestResource()));

  CeedSetErrorHandler(ceed, NoteError);
  return ceed;
}

static void FailEachInAll(FaultKind kind) {
  Ceed ceed = OpenNotingCeed();

  for (int i = 0; i < num_scripts; i++) FailEach(ceed, &scripts[i], kind);
  if (!IsMock()) return;  // A real compiler would take seconds for each run.
  setenv("SUMAC_CACHE_MB", "0", 1);
  FailEach(ceed, &(Script){"StartAndApply with no cache", StartAndApply}, kind);
  unsetenv("SUMAC_CACHE_MB");
}

void TestFailedAllocations(Ceed shared) {
  FailEachInAll(FAULT_ALLOCATION);
  for (int i = 0; i < num_compiling_scripts && !strcmp(TestResource(), "/cpu/self"); i++)
    FailEach(shared, &compiling_scripts[i], FAULT_ALLOCATION);
}

void TestFailedDriverCalls(Ceed shared) {
  if (!IsHost()) FailEachInAll(FAULT_DRIVER_CALL);
}

void TestMemoryStaysLevel(Ceed shared) {
  enum { NUM_ROUNDS = 10000 };
  Ceed ceed = OpenNotingCeed();

  EXPECT(Run(ceed, CreateAndApply, true));
  const Holdings before = CountHoldings();

  for (int i = 0; i < NUM_ROUNDS; i++) EXPECT(Run(ceed, CreateAndApply, true));
  ExpectHoldings(before);
}
