// Each form of the fused apply kernel compiles for a target with no device present.
#include "support/schedule_cases.h"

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

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestSchedulesCompile), TEST(TestOrderedSumCompiles)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
