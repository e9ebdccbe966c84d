// The table and the trace of SUMAC_PROFILE, and the warning of a slow plan. Times are not checked.
#include "api/profile.h"

#include <stdlib.h>
#include <string.h>

#include "support/child.h"
#include "support/jit.h"
#include "support/small_operator.h"

enum { LENGTH = 1000, NUM_APPLIES = 5, NUM_LARGE_ELEMENTS = 700 };

static CeedOperator Named(Ceed ceed, const char *name) {
  CeedOperator op = Keep(PointwiseOperator(ceed, Triple, Triple_loc, NULL, LENGTH, 1));

  CeedOperatorSetName(op, name);
  return op;
}

static void Work(Ceed ceed) {
  CeedOperator single = Named(ceed, "a \"quoted\" 100%s"), sum;
  CeedVector   u = Keep(RandomVector(ceed, LENGTH)), v = Keep(RandomVector(ceed, LENGTH));
  CeedScalar   norm;

  CeedOperatorCreateComposite(ceed, &sum);
  CeedOperatorCompositeAddSub(Keep(sum), Named(ceed, "first"));
  CeedOperatorCompositeAddSub(sum, Named(ceed, "second"));
  for (int i = 0; i < NUM_APPLIES; i++) CeedOperatorApply(single, u, v, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(sum, u, v, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(sum, u, v, CEED_REQUEST_IMMEDIATE);
  CeedVectorAXPY(v, -6, u);
  CeedVectorNorm(v, CEED_NORM_MAX, &norm);
  EXPECT_CLOSE(norm, 0);
}

// Only the slow planners take a basis of four dimensions, or on a device a QFunction with no source.
static CeedOperator Unusual(Ceed ceed, CeedInt num_elem) {
  CeedBasis           basis;
  CeedElemRestriction rstr;
  CeedQFunction       qf;
  CeedOperator        op;

  if (!IsHost()) CeedBasisCreateTensorH1Lagrange(ceed, 2, 1, 4, 4, CEED_GAUSS, &basis);
  else CeedBasisCreateTensorH1Lagrange(ceed, 4, 1, 2, 2, CEED_GAUSS, &basis);
  CeedElemRestrictionCreateStrided(ceed, num_elem, 16, 1, 16 * num_elem, CEED_STRIDES_BACKEND, &rstr);
  CeedQFunctionCreateInterior(ceed, 1, Triple, NULL, &qf);
  CeedQFunctionAddInput(Keep(qf), "u", 1, CEED_EVAL_INTERP);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_INTERP);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", Keep(rstr), Keep(basis), CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "v", rstr, basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetName(op, num_elem > 1 ? "large" : "tiny");
  return Keep(op);
}

static void Fall(Ceed ceed) {
  static const CeedInt sizes[] = {1, NUM_LARGE_ELEMENTS, NUM_LARGE_ELEMENTS};

  for (int i = 0; i < COUNT_OF(sizes); i++) {
    CeedOperatorApply(Unusual(ceed, sizes[i]), Keep(RandomVector(ceed, 16 * sizes[i])),
                      Keep(RandomVector(ceed, 16 * sizes[i])), CEED_REQUEST_IMMEDIATE);
  }
}

static void SetLevel(const char *level) {
  setenv("SUMAC_PROFILE", level, 1);
  setenv("SUMAC_TRACE_DIR", TemporaryPath("."), 1);
}

// The two numbers that follow the action in a row.
static void ExpectRow(const char *table, const char *start, const char *action, int num_unknowns, int num_calls) {
  EXPECT_CONTAINS(table, start);
  char *rest = strstr(strstr(table, start), action) + strlen(action);

  EXPECT_EQUAL(strtol(rest, &rest, 10), num_unknowns);
  EXPECT_EQUAL(strtol(rest, &rest, 10), num_calls);
}

static void TestTableAndTrace(Ceed ceed) {
  SetLevel("1");
  const char *table = STANDARD_ERROR_OF(Work), *const opening = "Perfetto opens the trace ";

  ExpectRow(table, "\na \"quoted\" 100%s ", "apply", LENGTH, NUM_APPLIES);
  ExpectRow(table, "\nfirst + ... ", "apply", LENGTH, 2);
  ExpectRow(table, "\n  second ", "apply", LENGTH, 2);
  EXPECT_CONTAINS(table, IsHost() ? "  batched" : "  fused ");
  EXPECT_CONTAINS(table, "\nPlanning ");
  EXPECT_CONTAINS(table, "norm or dot");
  EXPECT_EQUAL(strstr(table, "to device") != NULL, !IsHost());
  EXPECT_CONTAINS(table, opening);
  const char *trace = ReadText(strtok(strstr(table, opening) + strlen(opening), "\n"));

  EXPECT_EQUAL(CountOccurrences(trace, "\"name\":\"a \\u0022quoted\\u0022 100%s\""), NUM_APPLIES);
  EXPECT_EQUAL(CountOccurrences(trace, "{"), CountOccurrences(trace, "}"));
}

static void TestFolderThatIsMissing(Ceed ceed) {
  SetLevel("1");
  setenv("SUMAC_TRACE_DIR", TemporaryPath("missing"), 1);
  EXPECT_CONTAINS(STANDARD_ERROR_OF(Work), "SUMAC_TRACE_DIR must name a writable folder");
}

static void TestSilentLevels(Ceed ceed) {
  SetLevel("ranges");
  EXPECT(!strstr(STANDARD_ERROR_OF(Work), "Sumac"));
  SetLevel("0");
  EXPECT(!strstr(STANDARD_ERROR_OF(Work), "Sumac"));
}

static void TestSlowPlan(Ceed ceed) {
  SetLevel("0");
  const char *warnings = STANDARD_ERROR_OF(Fall);

  EXPECT_EQUAL(CountOccurrences(warnings, "Sumac: warning:"), 1);
  EXPECT_CONTAINS(warnings, "the operator \"large\" (apply) has the slow plan");
  EXPECT_CONTAINS(warnings, IsHost() ? "more than three dimensions" : "has no source");
}

int main(int argc, char **argv) {
  static const Test works[] = {TEST(Work), TEST(Fall)};
  static const Test tests[] = {TEST(TestTableAndTrace), TEST(TestFolderThatIsMissing), TEST(TestSilentLevels),
                               TEST(TestSlowPlan)};

  RunIfChild(argc, argv, works, COUNT_OF(works));
  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
