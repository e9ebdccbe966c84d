// The library's threads are few, steady and unobtrusive, and they work as the caller's thread would.
#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "process/observe.h"
#include "process/visit.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { NUM_THREADS = 3 };

static void TestNothingStartsUnasked(Ceed ceed) {
  EXPECT_EQUAL(VisitThreads(ceed, 1, NULL, NULL), 1);
  EXPECT(HasThreads(1));
  setenv("SUMAC_NUM_THREADS", "2", 1);
  EXPECT_EQUAL(VisitThreads(Keep(OpenCeed("/cpu/self")), 2, NULL, NULL), 2);
  EXPECT(!IsMapped("/libgomp") && !IsMapped("/libomp"));
}

static void TestThreadLimit(Ceed unused) {
  setenv("OMP_THREAD_LIMIT", "2", 1);
  EXPECT_EQUAL(VisitThreads(Keep(OpenWithThreads(NUM_THREADS)), 2, NULL, NULL), 2);
  EXPECT(HasThreads(2));
}

static void CountVisit(void *counts, int arrival) {
  static _Thread_local int count;

  ((int *)counts)[arrival] = ++count;
}

static void TestCeedsShareThreads(Ceed unused) {
  enum { NUM_CEEDS = 1500, TEAM_SIZE = 20 };  // The threads of such a team start each other in two steps.
  Ceed ceeds[NUM_CEEDS];
  int  counts[TEAM_SIZE];

  for (int i = 0; i < NUM_CEEDS; i++) FillLongVector(ceeds[i] = OpenWithThreads(i < 3 ? TEAM_SIZE : 2), 2);
  for (int i = 0; i < 3; i++) EXPECT_EQUAL(VisitThreads(ceeds[i], TEAM_SIZE, CountVisit, counts), TEAM_SIZE);
  for (int t = 0; t < TEAM_SIZE; t++) EXPECT_EQUAL(counts[t], 3);
  EXPECT(HasThreads(TEAM_SIZE));
  for (int i = 0; i < NUM_CEEDS; i++) CeedDestroy(&ceeds[i]);
  EXPECT(HasThreads(1));
}

static void AwaitAll(void *barrier, int arrival) { pthread_barrier_wait(barrier); }

static void *VisitOften(void *barrier) {
  Ceed ceed     = OpenWithThreads(NUM_THREADS);
  bool is_right = true;

  for (int i = 0; i < 10; i++) is_right &= VisitThreads(ceed, NUM_THREADS, AwaitAll, barrier) == NUM_THREADS;
  CeedDestroy(&ceed);
  return is_right ? barrier : NULL;
}

static void TestCallersHaveThreadsAtOnce(Ceed unused) {
  pthread_barrier_t barrier;
  pthread_t         other;
  void             *result;

  pthread_barrier_init(&barrier, NULL, 2 * NUM_THREADS);
  pthread_create(&other, NULL, VisitOften, &barrier);
  EXPECT(VisitOften(&barrier));
  pthread_join(other, &result);
  EXPECT(result);
  EXPECT(HasThreads(1));
  pthread_barrier_destroy(&barrier);
}

static void CallLibrary(void *counts, int arrival) {
  Ceed ceed = OpenWithThreads(NUM_THREADS);

  ((int *)counts)[arrival] = VisitThreads(ceed, 1, NULL, NULL);
  CeedDestroy(&ceed);
}

static void TestQFunctionCallsLibrary(Ceed unused) {
  int counts[NUM_THREADS];

  EXPECT_EQUAL(VisitThreads(Keep(OpenWithThreads(NUM_THREADS)), NUM_THREADS, CallLibrary, counts), NUM_THREADS);
  for (int t = 0; t < NUM_THREADS; t++) EXPECT_EQUAL(counts[t], 1);
  EXPECT(HasThreads(NUM_THREADS));
}

static bool WorksWithOldAndNewCeed(const void *inherited) {
  Ceed       old = (Ceed)inherited, fresh = OpenWithThreads(2);
  const bool works =
      VisitThreads(old, NUM_THREADS, NULL, NULL) == NUM_THREADS && VisitThreads(fresh, 2, NULL, NULL) == 2;

  CeedDestroy(&old);
  CeedDestroy(&fresh);
  return works;
}

static void TestFork(Ceed unused) {
  Ceed ceed = Keep(OpenWithThreads(NUM_THREADS));

  for (int i = 0; i < 2; i++) {
    EXPECT_EQUAL(VisitThreads(ceed, NUM_THREADS, NULL, NULL), NUM_THREADS);
    EXPECT(HoldsInChild(WorksWithOldAndNewCeed, ceed));
  }
}

static atomic_bool has_begun, must_stop;

// Allocates nothing once it has begun, since a sanitizer's allocator may not survive a fork.
static void *ScaleUntilStopped(void *vec) {
  while (!must_stop) {
    CeedVectorScale(vec, 1);
    has_begun = true;
  }
  return NULL;
}

static void TestForkDuringAnotherCall(Ceed unused) {
  Ceed       ceed = Keep(OpenWithThreads(NUM_THREADS));
  CeedVector vec  = Keep(RandomVector(Keep(OpenWithThreads(2)), 20000));
  pthread_t  other;

  pthread_create(&other, NULL, ScaleUntilStopped, vec);
  while (!has_begun) usleep(100);
  for (int i = 0; i < 10; i++) EXPECT(HoldsInChild(WorksWithOldAndNewCeed, ceed));
  must_stop = true;
  pthread_join(other, NULL);
}

static void NoteMask(void *masks, int arrival) { pthread_sigmask(SIG_BLOCK, NULL, (sigset_t *)masks + arrival); }

static void TestSignalsGoToTheProgram(Ceed unused) {
  sigset_t masks[NUM_THREADS], wanted;
  int      received;

  VisitThreads(Keep(OpenWithThreads(NUM_THREADS)), NUM_THREADS, NoteMask, masks);
  for (int t = 0; t < NUM_THREADS; t++) {
    EXPECT_EQUAL(sigismember(&masks[t], SIGINT), t > 0);
    EXPECT_EQUAL(sigismember(&masks[t], SIGFPE), false);
  }
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &wanted, NULL);
  kill(getpid(), SIGUSR1);  // Ends the process if another thread takes it.
  EXPECT(!sigwait(&wanted, &received) && received == SIGUSR1);
}

static void AddTiny(void *sums, int arrival) {
  volatile double one = 1, tiny = DBL_MIN;

  ((double *)sums)[arrival] = one + tiny;
}

static void TestRoundingFollowsCaller(Ceed unused) {
  const int modes[] = {FE_UPWARD, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  Ceed      ceed    = Keep(OpenWithThreads(NUM_THREADS));
  double    sums[NUM_THREADS];

  for (int i = 0; i < COUNT_OF(modes); i++) {
    fesetround(modes[i]);
    VisitThreads(ceed, NUM_THREADS, AddTiny, sums);
    fesetround(FE_TONEAREST);
    for (int t = 0; t < NUM_THREADS; t++) EXPECT_EQUAL(sums[t] > 1, modes[i] == FE_UPWARD);
  }
}

#ifdef __x86_64__
static void HalveTiny(void *halves, int arrival) {
  volatile double tiny = DBL_MIN;

  ((double *)halves)[arrival] = tiny / 2;
}

static void TestFlushToZeroFollowsCaller(Ceed unused) {
  Ceed   ceed = Keep(OpenWithThreads(NUM_THREADS));
  double halves[NUM_THREADS];

  for (int i = 0; i < 3; i++) {
    _MM_SET_FLUSH_ZERO_MODE(i % 2 ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
    VisitThreads(ceed, NUM_THREADS, HalveTiny, halves);
    for (int t = 0; t < NUM_THREADS; t++) EXPECT_EQUAL(halves[t] == 0, i % 2);
  }
}
#endif

static void NoteStackSize(void *size, int arrival) {
  pthread_attr_t attributes;

  if (arrival != 1 || pthread_getattr_np(pthread_self(), &attributes)) return;
  pthread_attr_getstacksize(&attributes, size);
  pthread_attr_destroy(&attributes);
}

static void TestStackSize(Ceed unused) {
  // In ascending order, because the C library reuses a larger stack.
  static const struct {
    const char *text;
    size_t      megabytes;
  } cases[] = {{"", 4}, {"20480", 20}, {" 30 m ", 30}, {"41943040B", 40}, {"51200k", 50}};

  for (int i = 0; i < COUNT_OF(cases); i++) {
    Ceed   ceed = OpenWithThreads(2);
    size_t size = 0;

    SetCase("OMP_STACKSIZE=%s", cases[i].text);
    setenv("OMP_STACKSIZE", cases[i].text, 1);
    VisitThreads(ceed, 2, NoteStackSize, &size);
    EXPECT(size >= cases[i].megabytes << 20);
    CeedDestroy(&ceed);
  }
}

static void TestFailureToStart(Ceed unused) {
  Ceed few = Keep(OpenWithThreads(2)), many = Keep(OpenWithThreads(64));

  FillLongVector(few, 2);
#ifdef SUMAC_SANITIZED  // Sanitizers reserve more addresses than a limit would allow.
  setenv("OMP_STACKSIZE", "1000000000G", 1);
#else
  setenv("OMP_STACKSIZE", "128M", 1);
  EXPECT(!setrlimit(RLIMIT_AS, &(struct rlimit){2UL << 30, 2UL << 30}));
#endif
  EXPECT_ERROR(FillLongVector(many, 64), CEED_ERROR_MAJOR, "of 64 threads could start");
  EXPECT(HasThreads(2));
  EXPECT_EQUAL(VisitThreads(few, 2, NULL, NULL), 2);
  setenv("OMP_STACKSIZE", "1M", 1);
  EXPECT_EQUAL(FillLongVector(many, 64), CEED_ERROR_SUCCESS);
  EXPECT(HasThreads(64));
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestNothingStartsUnasked),
      TEST(TestThreadLimit),
      TEST(TestCeedsShareThreads),
      TEST(TestCallersHaveThreadsAtOnce),
      TEST(TestQFunctionCallsLibrary),
      TEST(TestFork),
      TEST(TestForkDuringAnotherCall),
      TEST(TestSignalsGoToTheProgram),
      TEST(TestRoundingFollowsCaller),
#ifdef __x86_64__
      TEST(TestFlushToZeroFollowsCaller),
#endif
      TEST(TestStackSize),
      TEST(TestFailureToStart),
  };

  return RunTestsApart(argc, argv, tests, COUNT_OF(tests));
}
