// The fused apply kernels that read packed point data.
#include "support/packed_cases.h"

static void CheckPackedCase(Ceed ceed, const PackedCase *row) {
  RandomOperator *random   = PackedOperatorCreate(ceed, row);
  const char     *view     = ExpectSchedule(ceed, &row->schedule, random);
  const int       num_comp = random->spaces[1].spec.num_comp;
  char            forms[128];

  snprintf(forms, sizeof forms, "%d of %d components once for each element, %d of them times the weights%s%s\n",
           num_comp - num_comp / 3, num_comp, (num_comp + 2) / 3, row->has_exceptions ? ", with exceptions" : "",
           row->is_single ? "; in single precision" : "");
  // Products in single precision are too coarse to fit the weights.
  EXPECT_CONTAINS(view, CEED_SCALAR_TYPE == CEED_SCALAR_FP64 ? forms : "once for each element");
  CheckPackedApply(random, false);
  DrawPackedData(random, row->has_exceptions);
  CheckPackedApply(random, false);
  RandomOperatorDestroy(random);
  FreeScratch();
}

static void TestColumns(Ceed ceed) { CheckPackedCase(ceed, &packed_cases[0]); }
static void TestRolledColumns(Ceed ceed) { CheckPackedCase(ceed, &packed_cases[1]); }
static void TestShuffledMesh(Ceed ceed) { CheckPackedCase(ceed, &packed_cases[2]); }

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestColumns), TEST(TestRolledColumns), TEST(TestShuffledMesh)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
