// In-kernel zeroing: its switch, and a device that starts blocks in the worst order.
#include <stdlib.h>

#include "support/schedule_cases.h"

// clang-format off
static const OperatorCase few_blocks = {"one wave", .dim = 1, .Q = 32, .num_elem = 70,
    .spaces = {{GAUSS, .P = 2, .num_comp = 1}, STORED(1)}, THROUGH(INTERP)};
static const OperatorCase many_blocks = {"more waves than a worker watches", .dim = 2, .Q = 12, .num_elem = 20001,
    .spaces = {{GAUSS, .P = 2, .num_comp = 2, .layout = SEPARATE}, STORED(1)}, THROUGH(INTERP)};
// clang-format on

// The counters have two states, so the third apply finds them as the first did.
static void CheckZeroing(Ceed ceed, const OperatorCase *spec, const char *setting) {
  RandomOperator  *random                = RandomOperatorCreate(ceed, spec);
  const CeedVector v                     = random->out.vectors[ACTIVE_VECTOR];
  CeedScalar      *expected[NUM_VECTORS] = {[ACTIVE_VECTOR] =
                                                Scratch(random->out.lengths[ACTIVE_VECTOR], sizeof(CeedScalar))};
  bool             is_deterministic;

  SetCase("%s, with SUMAC_KERNEL_ZEROING=%s", spec->why, setting);
  setenv("SUMAC_KERNEL_ZEROING", setting, 1);
  CeedIsDeterministic(ceed, &is_deterministic);
  SumacOperatorViewPlan(random->op, StartCapture());
  EXPECT_EQUAL(strstr(EndCapture(), "zeroed in the kernel") != NULL,
               !is_deterministic && !strstr(TestResource(), "hip") && *setting != '0');
  AddDenseReference(random, ValuesOf(random->in.vectors[ACTIVE_VECTOR]), expected);
  for (int i = 0; i < 3; i++) {
    CeedVectorSetValue(v, 1e6);
    RandomOperatorApply(random, false);
    EXPECT_VECTOR(v, expected[ACTIVE_VECTOR]);
  }
  unsetenv("SUMAC_KERNEL_ZEROING");
  RandomOperatorDestroy(random);
}

static void TestSwitchedOff(Ceed ceed) { CheckZeroing(ceed, &few_blocks, "0"); }

// This case is small enough for the race check.
static void TestFewBlocks(Ceed ceed) {
  CheckZeroing(ceed, &few_blocks, "1");
  CheckZeroing(ceed, &few_blocks, "strict");
  CheckZeroing(ceed, &few_blocks, "reversed");
}

// The device fills with workers whose zeroing blocks have not started, so the launch ends only if they take the pieces.
static void TestManyBlocksReversed(Ceed ceed) { CheckZeroing(ceed, &many_blocks, "reversed"); }

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestSwitchedOff), TEST(TestFewBlocks), TEST(TestManyBlocksReversed)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
