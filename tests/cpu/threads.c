// Checks the backend's own threads, and that the calling thread needs only a small stack.
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/random_operator.h"
#include "support/small_operator.h"

#define STIFFNESS(...)                                                             \
  .spaces = {{__VA_ARGS__}, {NO_BASIS, .num_comp = 2, .layout = BACKEND_STRIDES}}, \
  .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(GRAD, 0)}, .cpu_plan = "batched"

// clang-format off
static const OperatorCase meshes[] = {
    {"a grid", .dim = 3, .Q = 3, .num_elem = 700, STIFFNESS(GAUSS, .P = 2, .num_comp = 2)},
    {"elements that meet at random", .dim = 2, .Q = 3, .num_elem = 900,
     STIFFNESS(GAUSS, .P = 2, .num_comp = 1, .numbering = REPEATING, .orientation = TRIDIAGONAL)},
    {"shuffled elements, and entries that none touches", .dim = 2, .Q = 3, .num_elem = 3000,
     STIFFNESS(GAUSS, .P = 2, .num_comp = 2, .layout = SEPARATE, .numbering = SHUFFLED)},
    {"nodes that have left the cache when they are met again", .dim = 2, .Q = 2, .num_elem = 3000,
     STIFFNESS(GAUSS, .P = 4, .num_comp = 2, .layout = SEPARATE, .numbering = SHUFFLED)},
    {"elements that come one to a batch", .dim = 3, .Q = 5, .num_elem = 18,
     .spaces = {{GAUSS, .P = 3, .num_comp = 1}, {NO_BASIS, .num_comp = 8, .layout = BACKEND_STRIDES}},
     .in = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(INTERP, 0)}},
};
// clang-format on

// Returns the result of an apply, followed by the diagonal, from a new Ceed.
static CeedScalar *ResultsOf(const char *resource, const OperatorCase *spec, CeedSize *length) {
  Ceed ceed = OpenCeed(resource);

  Seed(1);
  RandomOperator *random  = RandomOperatorCreate(ceed, spec);
  CeedVector      v       = random->out.vectors[ACTIVE_VECTOR];
  const CeedSize  size    = random->out.lengths[ACTIVE_VECTOR];
  CeedScalar     *results = Scratch(2 * size, sizeof *results);

  RandomOperatorApply(random, false);
  memcpy(results, ValuesOf(v), size * sizeof *results);
  CeedOperatorLinearAssembleDiagonal(random->op, v, CEED_REQUEST_IMMEDIATE);
  memcpy(results + size, ValuesOf(v), size * sizeof *results);
  RandomOperatorDestroy(random);
  CeedDestroy(&ceed);
  *length = 2 * size;
  return results;
}

static void TestResultsRepeat(Ceed ceed) {
  for (const OperatorCase *spec = meshes; spec < meshes + COUNT_OF(meshes); spec++) {
    CeedSize          length;
    const CeedScalar *expected = ResultsOf("/cpu/self/ref/serial", spec, &length);
    const CeedScalar *first    = ResultsOf(TestResource(), spec, &length);

    SetCase("%s", spec->why);
    EXPECT_ARRAY(length, first, expected);
    for (int round = 0; round < 3; round++) {
      EXPECT(!memcmp((void *)ResultsOf(TestResource(), spec, &length), (const void *)first, length * sizeof *first));
    }
  }
}

static void TestGridNeedsFewColours(Ceed ceed) {
  const char        *query  = strchr(TestResource(), '=');
  const long         wanted = query ? strtol(query + 1, NULL, 10) : 1;
  const OperatorCase row    = {"a row", .dim = 1, .Q = 3, .num_elem = 6000, STIFFNESS(GAUSS, .P = 3, .num_comp = 1)};
  RandomOperator    *random = RandomOperatorCreate(ceed, &row);
  char               line[64];

  RandomOperatorApply(random, false);
  snprintf(line, sizeof line, "threads: %ld, phases: %d\n", wanted, wanted > 1 ? 2 : 1);
  SumacOperatorViewPlan(random->op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), line);
  RandomOperatorDestroy(random);
}

static int RefuseNegative(void *context, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt q = 0; q < Q; q++) {
    if (in[0][q] < 0) return 7;
    out[0][q] = in[0][q];
  }
  return 0;
}

// Every element has the node 0, so no two could run in one colour.
static void TestHubNeedsOnePhase(Ceed ceed) {
  enum { NUM_ELEM = 3001 };
  CeedInt    *offsets  = Scratch(2 * (size_t)NUM_ELEM, sizeof *offsets);
  CeedScalar *expected = Scratch(NUM_ELEM + 1, sizeof *expected);

  for (CeedInt e = 0; e < NUM_ELEM; e++) offsets[2 * e + 1] = e + 1, expected[e + 1] = 3;
  expected[0]              = 3 * NUM_ELEM;
  CeedElemRestriction rstr = Listed(ceed, NUM_ELEM, 2, 1, 1, NUM_ELEM + 1, offsets);
  CeedVector          u = Filled(ceed, NUM_ELEM + 1, 3), v = Noise(ceed, NUM_ELEM + 1);
  CeedQFunction       qf;

  CeedQFunctionCreateInterior(ceed, 1, RefuseNegative, "", &qf);
  CeedOperator op = OPERATOR(ceed, .qf = Keep(qf), .in = {{rstr}}, .out = {{rstr}});

  for (int round = 0; round < 2; round++) {
    CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
    EXPECT_VECTOR(v, expected);
  }
  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), strchr(TestResource(), '=') ? "phases: 1\n    sums wait in bins" : "phases: 1");
}

static void TestLongVectors(Ceed ceed) {
  enum { LENGTH = 100003 };
  const CeedScalar *x = RandomArray(LENGTH);
  CeedScalar       *y = RandomArray(LENGTH), norm;
  CeedVector        u = VectorOf(ceed, LENGTH, x), v = VectorOf(ceed, LENGTH, y);
  double            sum = 0, squares = 0, largest = 0;

  CeedVectorAXPBY(v, 2, -3, u);
  for (CeedSize i = 0; i < LENGTH; i++) {
    y[i] = 2 * x[i] - 3 * y[i];
    sum += fabs(y[i]), squares += (double)y[i] * y[i], largest = fmax(largest, fabs(y[i]));
  }
  EXPECT_VECTOR(v, y);
  CeedVectorNorm(v, CEED_NORM_1, &norm);
  EXPECT_CLOSE(norm, sum);
  CeedVectorNorm(v, CEED_NORM_2, &norm);
  EXPECT_CLOSE(norm, sqrt(squares));
  CeedVectorNorm(v, CEED_NORM_MAX, &norm);
  EXPECT_CLOSE(norm, largest);
  CeedVectorSetValueStrided(v, LENGTH / 2, LENGTH / 2 + 1, 1, NAN);
  CeedVectorNorm(v, CEED_NORM_MAX, &norm);
  EXPECT(isnan(norm));
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
}

static void *Assemble(void *argument) {
  const RandomOperator *random = argument;
  CeedSize              count, length = random->out.lengths[ACTIVE_VECTOR];
  CeedInt              *rows, *columns;
  const CeedScalar     *u       = ValuesOf(random->in.vectors[ACTIVE_VECTOR]);
  CeedScalar           *product = Scratch(length, sizeof *product), *diagonal = Scratch(length, sizeof *diagonal);

  CeedOperatorLinearAssembleSymbolic(random->op, &count, &rows, &columns);
  CeedVector matrix = RandomVector(CeedOperatorReturnCeed(random->op), count), v = random->out.vectors[ACTIVE_VECTOR];

  CeedOperatorLinearAssemble(random->op, matrix);
  const CeedScalar *values = ValuesOf(matrix);

  for (CeedSize k = 0; k < count; k++) {
    product[rows[k]] += values[k] * u[columns[k]];
    if (rows[k] == columns[k]) diagonal[rows[k]] += values[k];
  }
  RandomOperatorApply(random, false);
  EXPECT_VECTOR(v, product);
  CeedOperatorLinearAssembleDiagonal(random->op, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, diagonal);
  CeedVectorDestroy(&matrix);
  free(rows);
  free(columns);
  return NULL;
}

// The element matrix takes 4 MB, so it must not be on the stack.
static void TestHighDegreeOnSmallStack(Ceed ceed) {
  const OperatorCase spec   = {"degree 8", .dim = 3, .Q = 10, .num_elem = 1, STIFFNESS(GAUSS, .P = 9, .num_comp = 1)};
  RandomOperator    *random = RandomOperatorCreate(ceed, &spec);
  pthread_attr_t     attributes;
  pthread_t          thread;

  pthread_attr_init(&attributes);
  EXPECT_EQUAL(pthread_attr_setstacksize(&attributes, 512 << 10), 0);
  EXPECT_EQUAL(pthread_create(&thread, &attributes, Assemble, random), 0);
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  RandomOperatorDestroy(random);
}

static void TestFailureOnLastThread(Ceed ceed) {
  enum { LENGTH = 5000 };
  CeedElemRestriction rstr = Separate(ceed, LENGTH, 1, 1);
  CeedVector          u = Filled(ceed, LENGTH, 2), v = Noise(ceed, LENGTH);
  CeedQFunction       qf;

  CeedQFunctionCreateInterior(ceed, 1, RefuseNegative, "", &qf);
  CeedOperator op = OPERATOR(ceed, .qf = Keep(qf), .in = {{rstr}}, .out = {{rstr}});

  CeedVectorSetValueStrided(u, LENGTH - 1, LENGTH, 1, -3);
  EXPECT_ERROR(CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE), CEED_ERROR_BACKEND, "returned 7");
  CeedVectorPointwiseMult(u, u, u);
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, ValuesOf(u));
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestResultsRepeat), TEST(TestGridNeedsFewColours),    TEST(TestHubNeedsOnePhase),
                        TEST(TestLongVectors),   TEST(TestHighDegreeOnSmallStack), TEST(TestFailureOnLastThread)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
