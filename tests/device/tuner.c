// Measured plans: the search leaves no trace but its record, and its settings are checked.
#include "device/tuner.h"

#include <stdlib.h>

#include "support/cache_watch.h"
#include "support/small_operator.h"

enum { NUM_ELEM = 300 };

// With all else forced, the search has one choice left, which keeps it short.
static const char nearly_all[] = "threads=64,batch=128";

static Ceed OpenTuning(const char *resource, const char *mode) {
  setenv("SUMAC_TUNE", mode, 1);
  setenv("SUMAC_SCHEDULE", nearly_all, 1);
  Ceed ceed = OpenCeed(resource);

  unsetenv("SUMAC_TUNE");
  unsetenv("SUMAC_SCHEDULE");
  return Keep(ceed);
}

// Adds twice the input to an output once, and returns the view of the plan.
static const char *AddOnce(Ceed ceed) {
  const CeedElemRestriction rstr = Chain(ceed, NUM_ELEM, 2, 1);
  const CeedVector          u = Filled(ceed, NUM_ELEM + 1, 1), v = Filled(ceed, NUM_ELEM + 1, 10);
  CeedScalar               *expected = Scratch(NUM_ELEM + 1, sizeof *expected), count = 0, *seen;
  CeedQFunctionContext      context;
  CeedQFunction             qf;

  CeedVectorSetValueStrided(u, 0, 1, 1, 7);
  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(Keep(context), CEED_MEM_HOST, CEED_COPY_VALUES, sizeof count, &count);
  CeedQFunctionCreateInterior(ceed, 1, Counting, Counting_loc, &qf);
  CeedQFunctionSetContext(qf, context);
  CeedOperator op = OPERATOR(ceed, Keep(qf), .in = {{rstr}}, .out = {{rstr}});

  CeedOperatorApplyAdd(op, u, v, CEED_REQUEST_IMMEDIATE);
  for (int i = 0; i <= NUM_ELEM; i++) expected[i] = i == 0 ? 24 : i == NUM_ELEM ? 12 : 14;
  EXPECT_VECTOR(v, expected);
  CeedQFunctionContextGetDataRead(context, CEED_MEM_HOST, &seen);
  EXPECT_CLOSE(*seen, 1);
  CeedQFunctionContextRestoreDataRead(context, &seen);
  SumacOperatorViewPlan(op, StartCapture());
  return EndCapture();
}

static void TestSearchThenRecall(Ceed shared) {
  UseCache("tuned");
  EXPECT_CONTAINS(AddOnce(OpenTuning(TestResource(), "1")), "schedule, timed here: threads=64,batch=128,registers=");
  const int before = num_stores;

  EXPECT_CONTAINS(AddOnce(OpenTuning(TestResource(), "1")), "schedule, read from the cache: threads=64,batch=128");
  EXPECT_EQUAL(num_stores, before);
}

static void TestDeterministicResourcesDecline(Ceed shared) {
  char resource[64];

  snprintf(resource, sizeof resource, "%s/shared", TestResource());
  EXPECT_CONTAINS(AddOnce(OpenTuning(resource, "1")), "measured declined: the resource is deterministic");
}

static void TestBadSettings(Ceed shared) {
  static const char *const rows[][3] = {
      {"SUMAC_TUNE", "yes", "SUMAC_TUNE is \"yes\"; it must be 0, 1 or table"},
      {"SUMAC_SCHEDULE", "threads=5",
       "SUMAC_SCHEDULE has \"threads=5\"; threads must be a whole number from 32 to 1024"},
      {"SUMAC_SCHEDULE", "early=1,rounds=2x", "has \"rounds=2x\""},
      {"SUMAC_SCHEDULE", "speed=11", "each item must be name=number, with one of factors, gather"},
  };

  setenv("CEED_ERROR_HANDLER", "return", 1);
  for (int i = 0; i < COUNT_OF(rows); i++) {
    Ceed        refused = NULL;
    const char *message = "";

    setenv(rows[i][0], rows[i][1], 1);
    EXPECT_EQUAL(CeedInit(TestResource(), &refused), CEED_ERROR_UNSUPPORTED);
    CeedGetErrorMessage(NULL, &message);
    EXPECT_CONTAINS(message, rows[i][2]);
    unsetenv(rows[i][0]);
  }
  unsetenv("CEED_ERROR_HANDLER");
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestSearchThenRecall), TEST(TestDeterministicResourcesDecline), TEST(TestBadSettings)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
