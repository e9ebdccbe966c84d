// Processes that share a kernel cache get right results, whatever the others do to it.
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/cache_watch.h"

enum { NUM_PROCESSES = 16, WORKER_COMPILED = 10, WORKER_COMPILED_NOTHING };

extern char **environ;
static char  *program;

static int Work(const char *resource, const char *fate) {
  if (!strcmp(fate, "killed")) store_fate = STORE_IS_KILLED;
  if (!strcmp(fate, "stopped")) store_fate = STORE_IS_STOPPED;
  if (!RunsOneKernel(resource)) return EXIT_FAILURE;
  return num_stores ? WORKER_COMPILED : WORKER_COMPILED_NOTHING;
}

static pid_t StartWorker(char *fate) {
  char *const arguments[] = {program, "--worker", (char *)TestResource(), fate, NULL};
  pid_t       worker;

  if (posix_spawn(&worker, program, NULL, NULL, arguments, environ)) abort();
  return worker;
}

// The worker's exit status, or minus the signal that ended it.
static int Await(pid_t worker) {
  int status;

  if (waitpid(worker, &status, 0) != worker) abort();
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void Halve(const char *path) {
  struct stat status;

  EXPECT(!lstat(path, &status) && (S_ISLNK(status.st_mode) || !truncate(path, status.st_size / 2)));
}

// Returns how many of them compiled.
static int RunWorkers(int count) {
  pid_t workers[NUM_PROCESSES];
  int   num_compiled = 0;

  for (int i = 0; i < count; i++) workers[i] = StartWorker("lives");
  for (int i = 0; i < count; i++) {
    const int status = Await(workers[i]);

    EXPECT(status == WORKER_COMPILED || status == WORKER_COMPILED_NOTHING);
    num_compiled += status == WORKER_COMPILED;
  }
  return num_compiled;
}

static void TestProcessesStartAtOnce(Ceed ceed) {
  const char *folder = UseCache("at once");

  EXPECT_EQUAL(RunWorkers(NUM_PROCESSES), 1);
  EXPECT_EQUAL(VisitFiles(folder, NULL), 1);
  EXPECT_EQUAL(Await(StartWorker("lives")), WORKER_COMPILED_NOTHING);
}

static void TestKilledWriterAndTruncatedEntries(Ceed ceed) {
  const char *folder = UseCache("damaged");

  EXPECT_EQUAL(Await(StartWorker("killed")), -SIGKILL);
  EXPECT_EQUAL(VisitFiles(folder, Halve), 2);  // The draft and the lock.
  EXPECT_EQUAL(Await(StartWorker("lives")), WORKER_COMPILED);
  EXPECT_EQUAL(VisitFiles(folder, Halve), 2);
  EXPECT_EQUAL(Await(StartWorker("lives")), WORKER_COMPILED);
  EXPECT_EQUAL(Await(StartWorker("lives")), WORKER_COMPILED_NOTHING);
}

static void Backdate(const char *path) {
  EXPECT(!utimensat(AT_FDCWD, path, (struct timespec[]){{1000, 0}, {1000, 0}}, AT_SYMLINK_NOFOLLOW));
}

static void TestOneProcessTakesOverFromAStoppedOne(Ceed ceed) {
  const char *folder  = UseCache("stopped");
  const pid_t stopped = StartWorker("stopped");
  int         status;

  EXPECT(waitpid(stopped, &status, WUNTRACED) == stopped && WIFSTOPPED(status));
  VisitFiles(folder, Backdate);  // Spares the test the time limit.
  EXPECT_EQUAL(RunWorkers(3), 1);
  kill(stopped, SIGCONT);
  EXPECT_EQUAL(Await(stopped), WORKER_COMPILED);
  EXPECT_EQUAL(VisitFiles(folder, NULL), 1);
}

static void *RunKernel(void *is_right) {
  *(bool *)is_right = RunsOneKernel(TestResource());
  return NULL;
}

static void TestThreadsStartAtOnce(Ceed ceed) {
  enum { NUM_THREADS = 3 };
  const int before = num_stores;
  pthread_t threads[NUM_THREADS];
  bool      is_right[NUM_THREADS] = {0};

  UseCache("threads");
  for (int i = 0; i < NUM_THREADS; i++) EXPECT(!pthread_create(&threads[i], NULL, RunKernel, &is_right[i]));
  for (int i = 0; i < NUM_THREADS; i++) EXPECT(!pthread_join(threads[i], NULL) && is_right[i]);
  EXPECT_EQUAL(num_stores - before, 1);
}

static void TestCompilingKeepsCallersFloatMode(Ceed ceed) {
  UseCache("rounded");
  fesetround(FE_DOWNWARD);
  feraiseexcept(FE_DIVBYZERO);
  EXPECT(RunsOneKernel(TestResource()));
  EXPECT(fegetround() == FE_DOWNWARD && fetestexcept(FE_DIVBYZERO));
  fesetenv(FE_DFL_ENV);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestProcessesStartAtOnce), TEST(TestKilledWriterAndTruncatedEntries),
                               TEST(TestOneProcessTakesOverFromAStoppedOne), TEST(TestThreadsStartAtOnce),
                               TEST(TestCompilingKeepsCallersFloatMode)};

  if (argc == 4 && !strcmp(argv[1], "--worker")) return Work(argv[2], argv[3]);
  program = argv[0];
  // PoCL's kernels go to our cache only when its own is off. It then need not build a second variant of each.
  setenv("POCL_KERNEL_CACHE", "0", 1);
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 1);
  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
