// QFunctions that are given as text.
#include "support/jit.h"

static CeedQFunction FromText(Ceed ceed, const char *source, const char *name) {
  CeedQFunction qf;

  SumacQFunctionCreateFromSource(ceed, source, name, &qf);
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE);
  return Keep(qf);
}

static int Apply(CeedQFunction qf, CeedVector *v) {
  Ceed       ceed = CeedQFunctionReturnCeed(qf);
  CeedVector u    = Keep(VectorOf(ceed, 3, (CeedScalar[]){1, 4, 9}));

  *v = Keep(VectorOf(ceed, 3, (CeedScalar[]){0, 0, 0}));
  return CeedQFunctionApply(qf, 3, &u, v);
}

static void TestText(Ceed ceed) {
  CeedVector v;

  Apply(FromText(ceed,
                 "\xef\xbb\xbf#include <ceed.h>\r\nCEED_QFUNCTION(Root)" QFUNCTION_PARAMETERS " {\r\n"
                 "  for (CeedInt i = 0; i < Q; i++) out[0][i] = sqrt(in[0][i]);\r\n  return 0;\r\n}",
                 "Root"),
        &v);
  EXPECT_VECTOR(v, (CeedScalar[]){1, 2, 3});
}

static void TestErrorHasLine(Ceed ceed) {
  CeedVector v;

  EXPECT_ERROR(
      Apply(FromText(ceed, "CEED_QFUNCTION(Bad)" QFUNCTION_PARAMETERS " {\r\n\r\n  return missing;\r\n}", "Bad"), &v),
      CEED_ERROR_BACKEND, "<Bad>");
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestText), TEST(TestErrorHasLine)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
