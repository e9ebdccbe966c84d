// Runs test code on the library's threads, and each test in a child process.
#include "process/visit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/observe.h"

enum { TIME_LIMIT_S = 60, ELEMENTS_EACH = 256, ENTRIES_EACH = 8192 };

typedef struct {
  int           num_threads;
  Visitor       visit;
  void         *argument;
  pthread_t     caller;
  pthread_key_t has_come;
  atomic_int    num_come, num_others;
} Meeting;

// A thread that waits here cannot take over the shares of the others, so they all must come.
static int Meet(void *context, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  Meeting *meeting = *(Meeting **)context;

  for (CeedInt q = 0; q < Q; q++) out[0][q] = 2 * in[0][q];
  if (pthread_getspecific(meeting->has_come)) return 0;
  pthread_setspecific(meeting->has_come, meeting);
  const int arrival = pthread_equal(pthread_self(), meeting->caller) ? 0 : ++meeting->num_others;

  meeting->num_come++;
  while (meeting->num_come < meeting->num_threads) usleep(100);
  if (meeting->visit) meeting->visit(meeting->argument, arrival);
  return 0;
}

static CeedOperator MeetingOperator(Ceed ceed, CeedInt length, Meeting *meeting) {
  CeedElemRestriction  rstr;
  CeedQFunctionContext context;
  CeedQFunction        qf;
  CeedOperator         op;

  CeedElemRestrictionCreateStrided(ceed, length, 1, 1, length, (CeedInt[]){1, 1, 1}, &rstr);
  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof meeting, &meeting);
  CeedQFunctionCreateInterior(ceed, 1, Meet, "", &qf);
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE);
  CeedQFunctionSetContext(qf, context);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "v", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedQFunctionDestroy(&qf);
  CeedQFunctionContextDestroy(&context);
  CeedElemRestrictionDestroy(&rstr);
  return op;
}

int VisitThreads(Ceed ceed, int num_threads, Visitor visit, void *argument) {
  const CeedInt length  = ELEMENTS_EACH * (num_threads + 4);
  Meeting       meeting = {.num_threads = num_threads, .visit = visit, .argument = argument, .caller = pthread_self()};
  CeedOperator  op      = MeetingOperator(ceed, length, &meeting);
  CeedVector    u, v;
  CeedScalar    sum;

  pthread_key_create(&meeting.has_come, NULL);
  CeedVectorCreate(ceed, length, &u);
  CeedVectorCreate(ceed, length, &v);
  CeedVectorSetValue(u, 1);
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(v, CEED_NORM_1, &sum);
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  CeedOperatorDestroy(&op);
  pthread_key_delete(meeting.has_come);
  return sum == 2 * length ? meeting.num_come : 0;
}

Ceed OpenWithThreads(int num_threads) {
  char resource[64];

  snprintf(resource, sizeof resource, "/cpu/self:threads=%d", num_threads);
  return OpenCeed(resource);
}

int FillLongVector(Ceed ceed, int num_threads) {
  CeedVector vec;

  CeedVectorCreate(ceed, (CeedSize)ENTRIES_EACH * num_threads, &vec);
  const int result = CeedVectorSetValue(vec, 1);

  CeedVectorDestroy(&vec);
  return result;
}

static pid_t ForkWithLimit(void) {
  fflush(NULL);
  const pid_t child = fork();

  if (child == 0) alarm(TIME_LIMIT_S);
  return child;
}

static int ExitStatusOf(pid_t child) {
  int status;

  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

bool HoldsInChild(bool (*check)(const void *argument), const void *argument) {
  const pid_t child = ForkWithLimit();

  if (child == 0) _exit(!check(argument));
  return ExitStatusOf(child) == EXIT_SUCCESS;
}

int RunTestsApart(int argc, char **argv, const Test *tests, int num_tests) {
  static const char *const variables[] = {"SUMAC_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES",       "OMP_STACKSIZE",
                                          "OMP_THREAD_LIMIT",  "KMP_AFFINITY",  "GOMP_CPU_AFFINITY"};
  int                      result      = EXIT_SUCCESS;

  for (int i = 0; i < COUNT_OF(variables); i++) unsetenv(variables[i]);
  for (const Test *test = tests; test < tests + num_tests; test++) {
    const pid_t child = ForkWithLimit();

    if (child == 0) exit(RunTests(argc, argv, test, 1));
    const int status = ExitStatusOf(child);

    if (status == EXIT_SUCCESS) continue;
    fprintf(stderr, "%s %s\n", test->name, status == EXIT_SKIPPED ? "was skipped" : "failed");
    if (result != EXIT_FAILURE) result = status == EXIT_SKIPPED ? EXIT_SKIPPED : EXIT_FAILURE;
  }
  return result;
}

void *OpenRuntime(const char *name) {
  void *runtime = dlopen(name, RTLD_NOW | RTLD_LOCAL);

  if (runtime) return runtime;
  fprintf(stderr, "%s\n", dlerror());
  _exit(EXIT_SKIPPED);
}

void GOMP_parallel(void (*body)(void *), void *argument, unsigned num_threads, unsigned flags);

void RunRegion(void *runtime, void (*body)(void *argument), void *argument) {
  FUNCTION(runtime, "GOMP_parallel", GOMP_parallel)(body, argument, 2, 0);
}
