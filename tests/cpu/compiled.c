// /cpu/self/gen runs a QFunction's compiled source only where that means what the pointer means.
#define _GNU_SOURCE  // For feenableexcept.
#include "cpu/compiled.h"

#include <ceed/ceed-env.h>
#include <fenv.h>
#include <stdatomic.h>
#include <string.h>

#include "support/small_operator.h"
#include "support/text.h"

static atomic_int num_pointer_calls;

// The pointer of the sources below, which all claim to double their input.
static int Twice(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  num_pointer_calls++;
  for (CeedInt i = 0; i < Q; i++) out[0][i] = 2 * in[0][i];
  return 0;
}

// Applies the operator until any comparison is over, and returns whether the pointer is still called.
static bool KeepsPointer(CeedOperator op) {
  for (int i = 0; i < 100; i++) ExpectLine(op, 2);
  num_pointer_calls = 0;
  ExpectLine(op, 2);
  return num_pointer_calls;
}

static void TestCompiledSourceTakesOver(Ceed ceed) {
  CeedOperator op = OperatorOn(
      FromFile(ceed, "static int unused;\nint Count(void) { return unused++; }\n" SOURCE_OF("2 * u"), Twice));

  EXPECT(!KeepsPointer(op));
  EXPECT_CONTAINS(PlanViewOf(op), "QFunction: compiled for this processor\n");
  num_pointer_calls = 0;
  ExpectExactDiagonal(op);
  EXPECT_EQUAL(num_pointer_calls, 0);
}

static void TestHazardsKeepPointer(Ceed ceed) {
  static const struct {
    const char *why, *source, *reason;
  } cases[] = {
      {"the program's global", "extern double factor;\n" SOURCE_OF("factor * u"), "factor"},
      {"the program's function", "double Factor(void);\n" SOURCE_OF("Factor() * u"), "Factor"},
      {"a static that the program may change", "static double factor = 2;\n" SOURCE_OF("factor * u"), "not const"},
      {"a thread's own variable", "static __thread int factor = 2;\n" SOURCE_OF("factor * u"), "because"},
      {"a macro of the command line", SOURCE_OF("FACTOR * u"), "f.h:5:"},
      {"such a macro with a default", "#ifndef FACTOR\n#define FACTOR 1\n#endif\n" SOURCE_OF("FACTOR * u"),
       "other results"},
      {"a changed file", SOURCE_OF("u > 30 ? 2.01 * u : 2 * u"), "other results"},
      {"a source that gives NaN", SOURCE_OF("sqrt(-u)"), "other results"},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    SetCase("%s", cases[i].why);
    CeedOperator op = OperatorOn(FromFile(ceed, cases[i].source, Twice));

    EXPECT(KeepsPointer(op));
    EXPECT_CONTAINS(PlanViewOf(op), "QFunction: its pointer, because");
    EXPECT_CONTAINS(PlanViewOf(op), cases[i].reason);
  }
}

static void TestMissingSourceKeepsPointer(Ceed ceed) {
  static const char *const cases[][2] = {{"", "it has no source"},
                                         {"nowhere.h:F", "nowhere.h is not found"},
                                         {TESTS_FOLDER "/cpu/compiled.h:F()", "no function's name"}};

  for (int i = 0; i < COUNT_OF(cases); i++) {
    CeedQFunction qf;

    CeedQFunctionCreateInterior(ceed, 1, Twice, cases[i][0], &qf);
    CeedOperator op = OperatorOn(Keep(qf));

    ExpectLine(op, 2);
    EXPECT_CONTAINS(PlanViewOf(op), cases[i][1]);
  }
}

// A solver's first input is often zero, on which any two linear functions agree.
static void TestZerosAreNoEvidence(Ceed ceed) {
  CeedOperator op = OperatorOn(FromFile(ceed, SOURCE_OF("3 * u"), Twice));
  CeedVector   u = Filled(ceed, NUM_TEXT_POINTS, 0), v = Blank(ceed, NUM_TEXT_POINTS);

  for (int i = 0; i < 100; i++) CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT(KeepsPointer(op));
}

static int Cancel(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    volatile CeedScalar part = in[0][i] / 10;

    out[0][i] = part - in[0][i] * (CeedScalar)0.1;
  }
  return 0;
}

static void TestRoundingIsNoDisagreement(Ceed ceed) {
  CeedOperator op = OperatorOn(FromFile(ceed, SOURCE_OF("fma(u, (CeedScalar)-0.1, u / 10)"), Cancel));

  ExpectLine(op, 0);
  EXPECT_CONTAINS(PlanViewOf(op), "still compared");
}

static int CountInContext(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  *(CeedScalar *)ctx += (CeedScalar)Q;
  return Twice(NULL, Q, in, out);
}

static int CountThroughContext(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return CountInContext(*(void **)ctx, Q, in, out);
}

static void TestSideEffectsHappenOnce(Ceed ceed) {
  for (int is_through = 0; is_through < 2; is_through++) {
    CeedScalar    count = 0, *address = &count;
    CeedQFunction qf = is_through ? FromFile(ceed, SOURCE_OF("(++**(CeedScalar **)ctx, 2 * u)"), CountThroughContext)
                                  : FromFile(ceed, SOURCE_OF("(++*c, 2 * u)"), CountInContext);
    CeedVector    u = VECTOR(ceed, 1, 2, 3), v = Blank(ceed, 3);

    SetContextData(qf, is_through ? (void *)&address : &count, is_through ? sizeof address : sizeof count);
    CeedOperator op = OperatorOn(qf);

    CeedQFunctionApply(qf, 3, &u, &v);
    EXPECT_CLOSE(count, 3);
    EXPECT_VECTOR(v, SCALARS(2, 4, 6));
    EXPECT_CONTAINS(PlanViewOf(op), is_through ? "holds an address" : "writes its context");
  }
}

// Each size of context has its own code, and a text may write to any.
static void TestContextsOfTwoSizes(Ceed ceed) {
  CeedScalar    small[2] = {2, 0}, large[200] = {3, 0};
  CeedQFunction qf = FromText(ceed, SOURCE_OF("(c[1] = 7, c[0] * u)"));
  CeedOperator  op = OperatorOn(qf);
  CeedVector    u = VECTOR(ceed, 1), v = Blank(ceed, 1);

  SetContextData(qf, small, sizeof small);
  ExpectLine(op, 2);
  SetContextData(qf, large, sizeof large);
  CeedQFunctionApply(qf, 1, &u, &v);
  EXPECT_VECTOR(v, SCALARS(3));
  small[0] = 4;
  SetContextData(qf, small, sizeof small);
  ExpectLine(op, 4);
  EXPECT_CLOSE(small[1] + large[1], 14);
}

static void TestRichFunction(Ceed ceed) {
  enum { Q = 203 };
  static CeedScalar   context[] = {0.5, 1.5};
  CeedElemRestriction rstr      = Separate(ceed, Q, 1, 3);
  CeedVector          u = Noise(ceed, 3 * Q), v = Blank(ceed, 3 * Q);
  CeedScalar         *input = ValuesOf(u), *expected = Scratch(3 * Q, sizeof *expected), *first = NULL;
  CeedQFunction       qf;

  for (int i = 0; i < Q; i++) Rich(context, 1, &(const CeedScalar *){input + 3 * i}, &(CeedScalar *){expected + 3 * i});
  CeedQFunctionCreateInterior(ceed, 1, Rich, Rich_loc, &qf);
  SetContextData(Keep(qf), context, sizeof context);
  CeedOperator op = OPERATOR(ceed, qf, .in = {{rstr}}, .out = {{rstr}});

  for (int i = 0; i < 12; i++) {
    CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
    if (!first) first = ValuesOf(v);
    EXPECT(!memcmp((const char *)ValuesOf(v), (const char *)first, sizeof(CeedScalar[3 * Q])));  // On trial or not.
  }
  EXPECT_VECTOR(v, expected);
  EXPECT_CONTAINS(PlanViewOf(op), "QFunction: compiled for this processor\n");
}

static void TestTrapsKeepPointer(Ceed ceed) {
  CeedOperator op = OperatorOn(FromFile(ceed, SOURCE_OF("2 * u"), Twice));

  if (feenableexcept(FE_DIVBYZERO) < 0) return;  // Some processors have no traps.
  const char *view = PlanViewOf(op);

  fedisableexcept(FE_DIVBYZERO);
  EXPECT_CONTAINS(view, "traps floating-point exceptions");
}

static void TestErrorOnFailure(Ceed shared) {
  Ceed         ceed = Keep(OpenCeed(TestResource()));
  CeedOperator op   = OperatorOn(FromFile(ceed, SOURCE_OF("FACTOR * u"), Twice));
  CeedVector   result;

  CeedSetJitErrorOnFailure(ceed, true);
  EXPECT_ERROR(ApplyToRamp(op, &result), CEED_ERROR_BACKEND, "FACTOR");
  CeedAddJitDefine(ceed, "FACTOR=2");
  EXPECT(!KeepsPointer(op));
}

static void TestFileNeedsNoPointer(Ceed ceed) { ExpectLine(OperatorOn(FromFile(ceed, SOURCE_OF("2 * u"), NULL)), 2); }

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestCompiledSourceTakesOver),   TEST(TestHazardsKeepPointer),
                               TEST(TestMissingSourceKeepsPointer), TEST(TestZerosAreNoEvidence),
                               TEST(TestRoundingIsNoDisagreement),  TEST(TestSideEffectsHappenOnce),
                               TEST(TestContextsOfTwoSizes),        TEST(TestRichFunction),
                               TEST(TestTrapsKeepPointer),          TEST(TestErrorOnFailure),
                               TEST(TestFileNeedsNoPointer)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
