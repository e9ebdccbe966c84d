// Checks that nothing is lost when a caller's OpenMP threads, each with its own Ceed, add into one array at once.
#include <pthread.h>

#include "support/random_operator.h"

// Rounding grows with each round, and must stay within the tolerance.
enum { NUM_CALLERS = 4, NUM_ROUNDS = sizeof(CeedScalar) > sizeof(float) ? 200 : 20 };

#ifdef _OPENMP

typedef struct {
  RandomOperator *random;
  CeedVector      shared;
} Caller;

// ThreadSanitizer cannot see the start and end of a parallel region, but it sees this lock.
static void Synchronize(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
}

__attribute__((noinline)) static void AddRounds(const Caller *caller, int num_rounds) {
  for (int round = 0; round < num_rounds; round++) {
    CeedOperatorApplyAdd(caller->random->op, caller->random->in.vectors[ACTIVE_VECTOR], caller->shared,
                         CEED_REQUEST_IMMEDIATE);
    CeedOperatorLinearAssembleAddDiagonal(caller->random->op, caller->shared, CEED_REQUEST_IMMEDIATE);
  }
}

__attribute__((no_sanitize("thread"))) static void AddTogether(const Caller *callers) {
  Synchronize();
#pragma omp parallel for num_threads(NUM_CALLERS)
  for (int t = 0; t < NUM_CALLERS; t++) {
    Synchronize();
    AddRounds(&callers[t], NUM_ROUNDS);
    Synchronize();
  }
  Synchronize();
}

static void CheckNothingIsLost(const OperatorCase *spec) {
  Caller      callers[NUM_CALLERS];
  CeedScalar *sums   = NULL;
  CeedSize    length = 0;

  SetCase("%s", spec->why);
  for (int t = 0; t < NUM_CALLERS; t++) {
    Ceed ceed = OpenCeed(TestResource());

    Seed(1);
    callers[t].random = RandomOperatorCreate(ceed, spec);
    length            = callers[t].random->out.lengths[ACTIVE_VECTOR];
    if (!sums) sums = Scratch(length, sizeof *sums);
    CeedVectorCreate(ceed, length, &callers[t].shared);
    CeedVectorSetArray(callers[t].shared, CEED_MEM_HOST, CEED_USE_POINTER, sums);
    CeedDestroy(&ceed);
  }
  AddRounds(&callers[0], 1);
  CeedScalar *expected = ValuesOf(callers[0].shared);

  for (CeedSize i = 0; i < length; i++) expected[i] *= 1 + NUM_CALLERS * NUM_ROUNDS;
  AddTogether(callers);
  EXPECT_ARRAY(length, sums, expected);
  for (int t = 0; t < NUM_CALLERS; t++) {
    CeedVectorDestroy(&callers[t].shared);
    RandomOperatorDestroy(callers[t].random);
  }
}

#define MASS(...) .spaces = {{__VA_ARGS__}}, .in = {ACTIVE(INTERP, 0)}, .out = {ACTIVE(INTERP, 0)}

static void TestNothingIsLost(Ceed ceed) {
  const OperatorCase cases[] = {
      {"runs", .dim = 2, .Q = 2, .num_elem = 300, MASS(GAUSS, .P = 2, .num_comp = 2, .numbering = REPEATING)},
      {"contiguous ranges", .dim = 1, .Q = 2, .num_elem = 300,
       MASS(GAUSS, .P = 2, .num_comp = 1, .layout = BACKEND_STRIDES)},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) CheckNothingIsLost(&cases[i]);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestNothingIsLost)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}

#else

int main(void) {
  puts("Skipped: the compiler has no OpenMP");
  return 77;
}

#endif
