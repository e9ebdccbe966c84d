// The fused apply kernels, in the forms that only a GPU's limits or a large mesh bring out.
#include <stdlib.h>

#include "support/schedule_cases.h"

static void TestSchedules(Ceed ceed) {
  for (const ScheduleCase *row = schedule_cases; row < schedule_cases + COUNT_OF(schedule_cases); row++) {
    RandomOperator *random = RandomOperatorCreate(ceed, &row->spec);

    ExpectSchedule(ceed, row, random);
    CheckApply(random);
    RandomOperatorDestroy(random);
  }
}

// In AMD's 64 kB, a z stage in shared memory would not fit.
static void TestColumnsWhereMemoryIsShort(Ceed ceed) {
  // clang-format off
  const ScheduleCase row = {{"seven components", .dim = 3, .Q = 11, .num_elem = 2, .device_plan = "fused tensor",
                             .spaces = {{GAUSS, .P = 2, .num_comp = 7}, STORED(1)}, THROUGH(INTERP)}, "atomic sums"};
  // clang-format on
  RandomOperator *random = RandomOperatorCreate(ceed, &row.spec);
  const char     *view   = ExpectSchedule(ceed, &row, random);

  if (strstr(TestResource(), "gfx")) EXPECT_CONTAINS(view, "columns of 11");
  CheckApply(random);
  RandomOperatorDestroy(random);
}

static void TestVectorMass(Ceed ceed) {
  // clang-format off
  const ScheduleCase rows[] = {
      {{"long columns", .dim = 3, .Q = 7, .num_elem = 7, .device_plan = "fused tensor",
        .spaces = {{GAUSS, .P = 4, .num_comp = 2}, STORED(1)}, THROUGH(INTERP)}, "point data read early"},
      {{"small planes", .dim = 3, .Q = 4, .num_elem = 19, .device_plan = "fused tensor",
        .spaces = {{GAUSS, .P = 3, .num_comp = 3}, STORED(1)}, THROUGH(INTERP)}, "gather planes"},
  };
  // clang-format on

  for (int i = 0; i < COUNT_OF(rows); i++) {
    RandomOperator *random = RandomOperatorCreate(ceed, &rows[i].spec);
    const char     *view   = ExpectSchedule(ceed, &rows[i], random);

    if (strstr(view, "ordered sums")) EXPECT_CONTAINS(view, "gather lines along y");
    CheckApply(random);
    RandomOperatorDestroy(random);
  }
}

static void TestLongScalarColumnsReadLate(Ceed ceed) {
  // clang-format off
  const ScheduleCase row = {{"one component", .dim = 3, .Q = 7, .num_elem = 7, .device_plan = "fused tensor",
                             .spaces = {{GAUSS, .P = 4, .num_comp = 1}, STORED(1)}, THROUGH(INTERP)}, "columns of 7"};
  // clang-format on
  RandomOperator *random = RandomOperatorCreate(ceed, &row.spec);

  EXPECT(!strstr(ExpectSchedule(ceed, &row, random), "read early"));
  CheckApply(random);
  RandomOperatorDestroy(random);
}

// The batch of the apply's plan.
static int BatchSizeOf(Ceed ceed, OperatorCase spec, CeedInt num_elem) {
  spec.num_elem          = num_elem;
  RandomOperator *random = RandomOperatorCreate(ceed, &spec);

  CheckApply(random);
  SumacOperatorViewPlan(random->op, StartCapture());
  const char *batches = strstr(EndCapture(), "batches of ");
  const int   size    = batches ? (int)strtol(batches + strlen("batches of "), NULL, 10) : 0;

  RandomOperatorDestroy(random);
  FreeScratch();
  return size;
}

static void TestSmallTermsTakeSmallBatches(Ceed ceed) {
  // clang-format off
  const OperatorCase terms[] = {
      {"quadrilaterals", .dim = 2, .Q = 3, .spaces = {{GAUSS, .P = 2, .num_comp = 1}, STORED(1)}, THROUGH(INTERP)},
      {"triangles", .dim = 2, .Q = 3, .spaces = {{DENSE_H1, .P = 3, .num_comp = 1}, STORED(1)}, THROUGH(INTERP)},
  };
  // clang-format on

  for (int i = 0; i < COUNT_OF(terms); i++) {
    const int small = BatchSizeOf(ceed, terms[i], 50), large = BatchSizeOf(ceed, terms[i], 40001);

    SetCase("%s: batches of %d and %d", terms[i].why, small, large);
    EXPECT(small > 0 && 4 * small <= large);
  }
}

// More blocks than a GPU holds at once, so that zeroing in the kernel takes several waves.
// clang-format off
static const OperatorCase large_meshes[] = {
    {"elements in order", .dim = 2, .Q = 12, .num_elem = 12001,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2}, STORED(1)}, THROUGH(INTERP)},
    {"one component after the other", .dim = 2, .Q = 12, .num_elem = 9001,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2, .layout = SEPARATE}, STORED(1)}, THROUGH(INTERP)},
    {"elements in no order", .dim = 2, .Q = 12, .num_elem = 24001,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2, .numbering = SHUFFLED}, STORED(1)}, THROUGH(INTERP)},
    {"nodes in no order, some unused", .dim = 2, .Q = 12, .num_elem = 9001,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2, .numbering = SCATTERED}, STORED(1)}, THROUGH(INTERP)},
};

// The first case has a sorted scatter, the second a prefetch, and the third only an input to order its elements by.
static const OperatorCase shuffled_meshes[] = {
    {"tensor", .dim = 2, .Q = 4, .num_elem = 20001,
     .spaces = {{GAUSS, .P = 3, .num_comp = 1, .numbering = SHUFFLED}, STORED(1)}, THROUGH(INTERP)},
    {"dense, with orientations", .dim = 3, .Q = 8, .num_elem = 30001,
     .spaces = {{DENSE_HCURL, .P = 6, .num_comp = 1, .numbering = SHUFFLED, .orientation = TRIDIAGONAL}, STORED(2)},
     THROUGH(CURL)},
    {"to point data", .dim = 3, .Q = 2, .num_elem = 20001,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1, .numbering = SHUFFLED}, STORED(2)},
     .in = {ACTIVE(GRAD, 0)}, .out = {PASSIVE(NONE, 1)}},
};
// clang-format on

// Each apply must find its own zeros, whatever the output held and however many launches went before.
static void ExpectRepeatedResult(const RandomOperator *random, bool is_deterministic) {
  const CeedVector  output = random->out.vectors[ACTIVE_VECTOR];
  const CeedSize    length = random->out.lengths[ACTIVE_VECTOR];
  const CeedScalar *first  = ValuesOf(output);
  const int         count  = strstr(TestResource(), "opencl") ? 3 : 100;

  for (int i = 0; i < count; i++) {
    CeedVectorSetValue(output, 1e6);
    RandomOperatorApply(random, false);
    EXPECT_VECTOR(output, first);
    if (is_deterministic) EXPECT(!memcmp((void *)ValuesOf(output), (const void *)first, length * sizeof *first));
  }
}

static void TestLargeMeshes(Ceed ceed) {
  bool is_deterministic;

  CeedIsDeterministic(ceed, &is_deterministic);
  for (int i = 0; i < COUNT_OF(large_meshes); i++) {
    RandomOperator *random = RandomOperatorCreate(ceed, &large_meshes[i]);

    SetCase("%s", large_meshes[i].why);
    SumacOperatorViewPlan(random->op, StartCapture());
    const char *view = EndCapture();

    // HIP does not promise that one block may wait for another.
    EXPECT_CONTAINS(view, is_deterministic                ? "ordered sums"
                          : strstr(TestResource(), "hip") ? "atomic sums"
                                                          : "zeroed in the kernel");
    EXPECT_EQUAL(strstr(view, "sorted") != NULL, large_meshes[i].spaces[0].numbering == SHUFFLED);
    CheckApply(random);
    ExpectRepeatedResult(random, is_deterministic);
    RandomOperatorDestroy(random);
    FreeScratch();
  }
}

static void TestShuffledMeshes(Ceed ceed) {
  for (int i = 0; i < COUNT_OF(shuffled_meshes); i++) {
    RandomOperator *random = RandomOperatorCreate(ceed, &shuffled_meshes[i]);

    SetCase("%s", shuffled_meshes[i].why);
    SumacOperatorViewPlan(random->op, StartCapture());
    EXPECT_CONTAINS(EndCapture(), "sorted by their nodes");
    CheckApply(random);
    RandomOperatorDestroy(random);
    FreeScratch();
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestSchedules),
                        TEST(TestColumnsWhereMemoryIsShort),
                        TEST(TestVectorMass),
                        TEST(TestLongScalarColumnsReadLate),
                        TEST(TestSmallTermsTakeSmallBatches),
                        TEST(TestLargeMeshes),
                        TEST(TestShuffledMeshes)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
