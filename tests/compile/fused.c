// Each form of the fused apply kernel compiles for a target with no device present.
#include <stdlib.h>

#include "support/cache_watch.h"
#include "support/packed_cases.h"
#include "support/small_operator.h"

static void ExpectPlan(Ceed ceed, const ScheduleCase *row) {
  RandomOperator *random = RandomOperatorCreate(ceed, &row->spec);

  ExpectSchedule(ceed, row, random);
  RandomOperatorDestroy(random);
}

static void TestSchedulesCompile(Ceed ceed) {
  for (int i = 0; i < COUNT_OF(schedule_cases); i++) ExpectPlan(ceed, &schedule_cases[i]);
}

static void TestOrderedSumCompiles(Ceed ceed) {
  const char *query = strchr(TestResource(), ':');
  char        resource[128];

  snprintf(resource, sizeof resource, "%.*s/shared%s", (int)(query - TestResource()), TestResource(), query);
  Ceed deterministic = OpenCeed(resource);

  ExpectPlan(deterministic, &schedule_cases[0]);
  CeedDestroy(&deterministic);
}

// The matrix cores' instruction needs more registers than a schedule may ask for.
static void TestFewestRegistersCompile(Ceed shared) {
  // clang-format off
  static const ScheduleCase rows[] = {
      {{"small blocks on matrix cores", .dim = 3, .Q = 24, .num_elem = 50, .device_plan = "fused dense",
        .spaces = {{DENSE_H1, .P = 20, .num_comp = 1}, STORED(1)}, THROUGH(GRAD)}, "batches of 8"},
      {{"products beside factors", .dim = 3, .Q = 4, .num_elem = 50, .device_plan = "fused Kronecker",
        .spaces = {{DENSE_HDIV, .P = 4, .num_comp = 1, .structure = {SYMMETRIC_PRODUCTS}}, {DENSE_H1, .P = 20, .num_comp = 1}},
        .in = {ACTIVE(DIV, 0), ACTIVE(GRAD, 1)}, .out = {ACTIVE(INTERP, 0), ACTIVE(INTERP, 1)}}, "factorised"}};
  // clang-format on

  setenv("SUMAC_SCHEDULE", "registers=32,threads=256,batch=8,factors=1,rounds=2", 1);
  Ceed ceed = Keep(OpenCeed(TestResource()));

  unsetenv("SUMAC_SCHEDULE");
  for (int i = 0; i < COUNT_OF(rows); i++) ExpectPlan(ceed, &rows[i]);
}

// With no device the data is unknown, and counts as compressible only where the environment asks for compression.
static void TestPackedDataCompiles(Ceed shared) {
  setenv("SUMAC_POINT_COMPRESSION", "always", 1);
  Ceed            ceed   = Keep(OpenCeed(TestResource()));
  RandomOperator *random = PackedOperatorCreate(ceed, &packed_cases[1]);

  unsetenv("SUMAC_POINT_COMPRESSION");
  EXPECT_CONTAINS(ExpectSchedule(ceed, &packed_cases[1].schedule, random), "once for each element");
  RandomOperatorDestroy(random);
}

static void TestNewPointsCompileNothing(Ceed shared) {
  const CeedInt counts[][3] = {{2, 2, 2}, {0, 900, 1}, {0, 0, 0}}, totals[] = {6, 901, 0};

  UseCache("points");
  num_stores          = 0;
  Ceed          ceed  = Keep(OpenCeed(TestResource()));
  const Binding field = {Chain(ceed, 3, 2, 1), Lagrange(ceed, 1, 1, 2, 2), CEED_EVAL_INTERP};
  CeedOperator  op    = OPERATOR(ceed, .in = {field}, .out = {field}, Scattered(ceed, 3, counts[0], 1), Noise(ceed, 6));
  CeedVector    u = Noise(ceed, 4), v = Blank(ceed, 4);

  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  const int num_compiled = num_stores;

  for (int step = 1; step < COUNT_OF(counts); step++) {
    CeedOperatorAtPointsSetPoints(op, Scattered(ceed, 3, counts[step], 1), Noise(ceed, totals[step]));
    CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  }
  EXPECT(num_compiled > 0);
  EXPECT_EQUAL(num_stores, num_compiled);
}

static void TestEmptyFieldCompiles(Ceed ceed) {
  CeedVector    inputs[] = {Noise(ceed, 1), Blank(ceed, 0)}, output = Blank(ceed, 1);
  CeedQFunction qf;

  CeedQFunctionCreateInterior(ceed, 1, NULL, TESTS_FOLDER "/operator/context_sizes.h:CheckSign", &qf);
  CeedQFunctionAddInput(Keep(qf), "u", 1, CEED_EVAL_NONE);
  CeedQFunctionAddInput(qf, "empty", 0, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE);
  EXPECT_EQUAL(CeedQFunctionApply(qf, 1, inputs, &output), CEED_ERROR_SUCCESS);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestSchedulesCompile),        TEST(TestOrderedSumCompiles),
                        TEST(TestFewestRegistersCompile),  TEST(TestPackedDataCompiles),
                        TEST(TestNewPointsCompileNothing), TEST(TestEmptyFieldCompiles)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
