// OMP_PROC_BIND and OMP_PLACES pin the library's threads, within the processors that the process was given.
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "process/visit.h"

// Each test narrows its process to two processors, A and B.
enum { A = 1, B = 2, BOTH = A | B };
static int cpu_a, cpu_b;

static void MoveTo(int cpus) {
  cpu_set_t set = {0};

  if (cpus & A) CPU_SET(cpu_a, &set);
  if (cpus & B) CPU_SET(cpu_b, &set);
  EXPECT(!sched_setaffinity(0, sizeof set, &set));
}

static int CpusOfThisThread(void) {
  cpu_set_t set;

  sched_getaffinity(0, sizeof set, &set);
  return (CPU_ISSET(cpu_a, &set) ? A : 0) | (CPU_ISSET(cpu_b, &set) ? B : 0);
}

static void NoteCpus(void *cpus, int arrival) { ((int *)cpus)[arrival] = CpusOfThisThread(); }

// The threads end before this returns, so the next call reads the variables anew.
static void ExpectPinned(int caller, int other) {
  const int before = CpusOfThisThread();
  Ceed      ceed   = OpenWithThreads(2);
  int       cpus[2];

  VisitThreads(ceed, 2, NoteCpus, cpus);
  EXPECT_EQUAL(cpus[0], caller);
  EXPECT_EQUAL(cpus[1], other);
  CeedDestroy(&ceed);
  EXPECT_EQUAL(CpusOfThisThread(), before);
}

// In `pattern`, A and B stand for the processors' numbers, and D for their difference.
static void SetPlaces(const char *name, const char *pattern) {
  FILE *text = StartCapture();

  for (const char *c = pattern; *c; c++) {
    if (*c == 'A' || *c == 'B' || *c == 'D') fprintf(text, "%d", *c == 'A' ? cpu_a : *c == 'B' ? cpu_b : cpu_b - cpu_a);
    else fputc(*c, text);
  }
  setenv(name, EndCapture(), 1);
}

static void TestVariables(Ceed unused) {
  static const struct {
    const char *binding, *places;
    int         caller, other;
  } cases[] = {
      {"", "", BOTH, BOTH},
      {"false", "threads", BOTH, BOTH},
      {"true", "", A, B},
      {" Spread,close", "", A, B},
      {"master", "", A, A},
      {"", "threads", A, B},
      {"close", "threads(1)", A, A},
      {"close", "{B},{A}", B, A},
      {"close", "{A},{A},{B},{B}", A, A},
      {"spread", "{A},{A},{B},{B}", A, B},
      {"true", "{A:2:D}", BOTH, BOTH},
      {"true", "{B}:2:-D", B, A},
      {"true", "{A, B, !A}, A", B, A},
      {"true", "{A},{B},!{A}", B, B},
      {"true", "{B},{", A, B},
      {"sideways", "", BOTH, BOTH},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    SetCase("OMP_PROC_BIND=%s OMP_PLACES=%s", cases[i].binding, cases[i].places);
    setenv("OMP_PROC_BIND", cases[i].binding, 1);
    SetPlaces("OMP_PLACES", cases[i].places);
    ExpectPinned(cases[i].caller, cases[i].other);
  }
}

static void TestShortLoopOfLargeTeam(Ceed unused) {
  setenv("OMP_PROC_BIND", "true", 1);
  int cpus[2];

  FillLongVector(Keep(OpenWithThreads(5)), 2);
  VisitThreads(Keep(OpenWithThreads(2)), 2, NoteCpus, cpus);
  EXPECT(cpus[0] == A && cpus[1] == B);
}

static void TestGccList(Ceed unused) {
  SetPlaces("GOMP_CPU_AFFINITY", "B A-B:D");
  ExpectPinned(B, A);
}

static void TestOneThreadIsNotPinned(Ceed unused) {
  setenv("OMP_PROC_BIND", "true", 1);
  VisitThreads(Keep(OpenCeed("/cpu/self")), 1, NULL, NULL);
  EXPECT_EQUAL(CpusOfThisThread(), BOTH);
}

static void TestRankStaysInsideItsSet(Ceed unused) {
  const char *const places[] = {"", "cores", "ll_caches", "numa_domains", "sockets", "{A},{B}"};

  setenv("OMP_PROC_BIND", "true", 1);
  MoveTo(B);
  for (int i = 0; i < COUNT_OF(places); i++) {
    SetCase("OMP_PLACES=%s", places[i]);
    SetPlaces("OMP_PLACES", places[i]);
    ExpectPinned(B, B);
  }
}

static bool HasBoth(const void *unused) { return CpusOfThisThread() == BOTH; }

static void TestChildIsNotPinned(Ceed unused) {
  setenv("OMP_PROC_BIND", "true", 1);
  VisitThreads(Keep(OpenWithThreads(2)), 2, NULL, NULL);
  EXPECT_EQUAL(CpusOfThisThread(), A);
  EXPECT(HoldsInChild(HasBoth, NULL));
}

static void TestBesideGccRuntime(Ceed unused) {
  setenv("OMP_PROC_BIND", "true", 1);
  OpenRuntime(GCC_RUNTIME);
  EXPECT_EQUAL(CpusOfThisThread(), A);
  ExpectPinned(A, B);
  MoveTo(B);  // As an MPI library that binds the rank after the runtime has loaded.
  ExpectPinned(B, B);
}

static void AddCpus(void *cpus) { *(atomic_int *)cpus |= CpusOfThisThread(); }

static void TestBesideLlvmRuntime(Ceed unused) {
  setenv("OMP_PROC_BIND", "true", 1);
  setenv("OMP_PLACES", "threads", 1);
  void      *llvm = OpenRuntime(LLVM_RUNTIME);
  Ceed       ceed = OpenWithThreads(2);
  atomic_int used = 0;

  VisitThreads(ceed, 2, NULL, NULL);
  RunRegion(llvm, AddCpus, &used);
  EXPECT_EQUAL(used, BOTH);
  CeedDestroy(&ceed);
  EXPECT_EQUAL(CpusOfThisThread(), A);
  ExpectPinned(A, B);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestVariables),
                        TEST(TestShortLoopOfLargeTeam),
                        TEST(TestGccList),
                        TEST(TestOneThreadIsNotPinned),
                        TEST(TestRankStaysInsideItsSet),
                        TEST(TestChildIsNotPinned),
                        TEST(TestBesideGccRuntime),
                        TEST(TestBesideLlvmRuntime)};
  cpu_set_t  given;

  if (sched_getaffinity(0, sizeof given, &given) || CPU_COUNT(&given) < 2) {
    puts("Skipped: pinning needs two processors");
    return EXIT_SKIPPED;
  }
  while (!CPU_ISSET(cpu_a, &given)) cpu_a++;
  for (cpu_b = cpu_a + 1; !CPU_ISSET(cpu_b, &given);) cpu_b++;
  MoveTo(BOTH);
  return RunTestsApart(argc, argv, tests, COUNT_OF(tests));
}
