// QFunctions that are given as text, in C++. OpenCL leaves them to the host.
#include <ceed/ceed-env.h>

#include "support/small_operator.h"
#include "support/text.h"

#define TEMPLATE "template <int N>\nCEED_QFUNCTION_HELPER CeedScalar Times(const CeedScalar &x) { return N * x; }\n"

static void TestTemplate(Ceed ceed) {
  CeedOperator op = OperatorOn(FromText(ceed, TEMPLATE SOURCE_OF("Times<4>(u)")));

  ExpectLine(op, 4);
  EXPECT_CONTAINS(PlanViewOf(op), IsHost() ? "compiled" : ResourceIsOpenCL() ? "the host function" : "plan: fused");
}

// C would round to an integer, without a word.
static void TestAbsOfReal(Ceed ceed) {
  ExpectLine(OperatorOn(FromText(ceed, "#include <stdlib.h>\n" SOURCE_OF("abs(u / -4)"))), 0.25);
}

static void TestErrorIsOfOwnLanguage(Ceed ceed) {
  CeedVector result;

  EXPECT_ERROR(ApplyToRamp(OperatorOn(FromText(ceed, TEMPLATE SOURCE_OF("Times<4>(u) + missing"))), &result),
               CEED_ERROR_BACKEND, "missing");
}

static void TestErrorOnFailure(Ceed shared) {
  Ceed         ceed = Keep(OpenCeed(TestResource()));
  CeedOperator op   = OperatorOn(FromText(ceed, TEMPLATE SOURCE_OF("Times<4>(u)")));
  CeedVector   result;

  CeedSetJitErrorOnFailure(ceed, true);
  if (ResourceIsOpenCL()) EXPECT_ERROR(ApplyToRamp(op, &result), CEED_ERROR_BACKEND, "JitErrorOnFailure");
  else ExpectLine(op, 4);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestTemplate), TEST(TestAbsOfReal), TEST(TestErrorIsOfOwnLanguage),
                               TEST(TestErrorOnFailure)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
