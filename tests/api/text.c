// QFunctions that are given as text, in C.
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#include "support/small_operator.h"

static void TestTextIsCopiedAndRuns(Ceed ceed) {
  char source[]    = "\xef\xbb\xbf#include <ceed.h>\r\n#include <math.h>\r\n" SOURCE_OF("c[0] * sqrt(u * u)") "// End";
  CeedQFunction qf = FromText(ceed, source);
  const char   *text;

  memset(source, ' ', sizeof source - 1);
  SetContextData(qf, memcpy(Scratch(1, sizeof(CeedScalar)), SCALARS(3), sizeof(CeedScalar)), sizeof(CeedScalar));
  CeedOperator op = OperatorOn(qf);
  CeedVector   u = VECTOR(ceed, 1, -2), v = Blank(ceed, 2);

  ExpectLine(op, 3);
  EXPECT_CONTAINS(PlanViewOf(op), IsHost() ? "QFunction: compiled for this processor\n" : "plan: fused");
  CeedQFunctionApply(qf, 2, &u, &v);
  EXPECT_VECTOR(v, SCALARS(3, 6));
  CeedQFunctionGetName(qf, &text);
  EXPECT_STRING(text, "F");
  CeedQFunctionGetSourcePath(qf, &text);
  EXPECT(!text);
}

static void TestRootsDefinesAndAssembly(Ceed shared) {
  Ceed ceed = Keep(OpenCeed(TestResource()));

  WriteFile("it's \"mine\"/factor.h", "#define FACTOR 2\n");
  CeedAddJitSourceRoot(ceed, TemporaryPath("it's \"mine\""));
  CeedAddJitDefine(ceed, "OTHER=5");
  CeedOperator op = OperatorOn(FromText(ceed, "#include \"factor.h\"\n" SOURCE_OF("FACTOR * OTHER * u")));

  ExpectLine(op, 10);
  ExpectExactDiagonal(op);
}

static void TestErrorQuotesLine(Ceed ceed) {
  const char *source = "\xef\xbb\xbf// One\r\nCEED_QFUNCTION(F)" QFUNCTION_PARAMETERS " {\r\n\r\n  return missing; }";
  CeedVector  result;

  EXPECT_ERROR(ApplyToRamp(OperatorOn(FromText(ceed, source)), &result), CEED_ERROR_BACKEND,
               strstr(TestResource(), "/cuda") ? "<F>(4)" : "<F>:4:");
}

static void TestBadNames(Ceed ceed) {
  static const char *const names[] = {"", "1F", "F G", "a:F", "F()", "F\n"};
  CeedQFunction            qf      = NULL;

  for (int i = 0; i < COUNT_OF(names); i++)
    EXPECT_ERROR(SumacQFunctionCreateFromSource(ceed, "", names[i], &qf), CEED_ERROR_MINOR,
                 "must be a function's name");
  EXPECT(!qf);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestTextIsCopiedAndRuns), TEST(TestRootsDefinesAndAssembly),
                               TEST(TestErrorQuotesLine), TEST(TestBadNames)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
