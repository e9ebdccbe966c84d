// Processes that share a kernel cache get right results, whatever the others do to it.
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
  store_fate = strcmp(fate, "killed") ? STORE_SUCCEEDS : STORE_IS_KILLED;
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

static void TestProcessesStartAtOnce(Ceed ceed) {
  const char *folder = UseCache("at once");
  pid_t       workers[NUM_PROCESSES];
  int         num_compiled = 0;

  for (int i = 0; i < NUM_PROCESSES; i++) workers[i] = StartWorker("lives");
  for (int i = 0; i < NUM_PROCESSES; i++) {
    const int status = Await(workers[i]);

    EXPECT(status == WORKER_COMPILED || status == WORKER_COMPILED_NOTHING);
    num_compiled += status == WORKER_COMPILED;
  }
  EXPECT_EQUAL(num_compiled, 1);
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

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestProcessesStartAtOnce), TEST(TestKilledWriterAndTruncatedEntries)};

  if (argc == 4 && !strcmp(argv[1], "--worker")) return Work(argv[2], argv[3]);
  program = argv[0];
  // PoCL's kernels go to our cache only when its own is off. It then need not build a second variant of each.
  setenv("POCL_KERNEL_CACHE", "0", 1);
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 1);
  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
