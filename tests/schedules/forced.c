// Schedules that the rules do not pick for operators as small as a test's, forced through SUMAC_SCHEDULE.
#include <stdlib.h>

#include "support/schedule_cases.h"

typedef struct {
  const char  *schedule;
  ScheduleCase row;
} ForcedCase;

// Each last batch is partly filled.
// clang-format off
static const ForcedCase cases[] = {
    {"gather=2,early=1,lookahead=1",
     {{"z first, with bases of two sizes", .dim = 3, .Q = 4, .num_elem = 19, .device_plan = "fused tensor",
       .spaces = {{ASYMMETRIC, .P = 3, .num_comp = 2}, STORED(2), {GAUSS, .P = 2, .num_comp = 1, .layout = SEPARATE}},
       .in = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0), PASSIVE(NONE, 1), PASSIVE(GRAD, 2), PASSIVE(WEIGHT, 0)},
       .out = {ACTIVE(GRAD, 0), PASSIVE(INTERP, 2)}}, "lines along z"}},
    {"gather=2,sorted=1,rounds=2",
     {{"z first, collocated, with a sorted scatter", .dim = 3, .Q = 3, .num_elem = 37, .device_plan = "fused tensor",
       .spaces = {{LOBATTO, .P = 3, .num_comp = 1}, STORED(1)}, THROUGH(GRAD)}, "lines along z"}},
    {"gather=2",
     {{"no gradient from the points, so no z first", .dim = 3, .Q = 3, .num_elem = 5, .device_plan = "fused tensor",
       .spaces = {{SINGULAR, .P = 3, .num_comp = 1}, STORED(1)}, THROUGH(GRAD)}, "lines along y"}},
    {"gather=3,sorted=1,early=1,threads=64,rounds=2",
     {{"planes, with early reads in two rounds", .dim = 3, .Q = 4, .num_elem = 19, .device_plan = "fused tensor",
       .spaces = {{GAUSS, .P = 3, .num_comp = 2}, STORED(1)}, THROUGH(INTERP)}, "point data read early"}},
    {"gather=3,columns=0,early=1",
     {{"planes and a z stage, with more nodes than points", .dim = 3, .Q = 2, .num_elem = 41,
       .device_plan = "fused tensor", .spaces = {{GAUSS, .P = 3, .num_comp = 1, .orientation = SIGNS}, STORED(2)},
       THROUGH(GRAD)}, "gather planes"}},
    {"gather=3,sorted=1",
     {{"a whole quadrilateral in a thread", .dim = 2, .Q = 3, .num_elem = 70, .device_plan = "fused tensor",
       .spaces = {{GAUSS, .P = 2, .num_comp = 2}, STORED(1)}, THROUGH(GRAD)}, "gather planes"}},
    {"factors=1,early=1,threads=32,rounds=3",
     {{"factors that would not pay", .dim = 3, .Q = 2, .num_elem = 31, .device_plan = "fused Kronecker",
       .spaces = {{DENSE_HCURL, .P = 2, .num_comp = 1, .structure = {.kind = SYMMETRIC_PRODUCTS}}, STORED(1)},
       THROUGH(INTERP)}, "point data read early"}},
    {"batch=24, threads=1024, registers=255, early=1",
     {{"more than the device has", .dim = 3, .Q = 5, .num_elem = 50, .device_plan = "fused dense",
       .spaces = {{DENSE_H1, .P = 4, .num_comp = 1}, STORED(2)}, THROUGH(GRAD)}, "point data read early"}},
};
// clang-format on

static void CheckForced(const ForcedCase *forced) {
  setenv("SUMAC_SCHEDULE", forced->schedule, 1);
  Ceed            ceed   = OpenCeed(TestResource());
  RandomOperator *random = RandomOperatorCreate(ceed, &forced->row.spec);

  unsetenv("SUMAC_SCHEDULE");
  ExpectSchedule(ceed, &forced->row, random);
  CheckApply(random);
  RandomOperatorDestroy(random);
  CeedDestroy(&ceed);
}

static void TestZFirst(Ceed ceed) {
  for (int i = 0; i < 3; i++) CheckForced(&cases[i]);
}

static void TestPlanes(Ceed ceed) {
  for (int i = 3; i < 6; i++) CheckForced(&cases[i]);
}

static void TestDenseBases(Ceed ceed) {
  for (int i = 6; i < COUNT_OF(cases); i++) CheckForced(&cases[i]);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestZFirst), TEST(TestPlanes), TEST(TestDenseBases)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
