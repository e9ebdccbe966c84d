// What the source of a differentiated QFunction may hold, and the error for each thing that it may not.
#include <math.h>

// In C, no header gives this function the precision of its argument.
#define modf(x, whole) _Generic(*(whole), float : modff, default : modf)(x, whole)

#include "derived/adjoint.h"
#include "derived/language.h"
#include "support/jit.h"

static CeedQFunctionContext ContextOf(Ceed ceed, size_t size, void *data) {
  CeedQFunctionContext context;

  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, size, data);
  return Keep(context);
}

static CeedOperator JacobianOf(CeedOperator residual, CeedVector state) {
  CeedOperator jacobian;

  SumacOperatorCreateJacobian(residual, state, &jacobian);
  return Keep(jacobian);
}

#define NAME(value, slope) #value,
#define SLOPE(value, slope) slope,

static const char *const results[] = {FOR_EACH_RESULT(NAME)};

enum { NUM_POINTS = 21, NUM_RESULTS = COUNT_OF(results) };

static void ExpectSlopes(const Settings *s, CeedOperator jacobian, CeedVector state) {
  Ceed       ceed    = CeedOperatorReturnCeed(jacobian);
  CeedVector product = Blank(ceed, (CeedSize)NUM_POINTS * NUM_RESULTS);

  CeedOperatorApply(jacobian, Filled(ceed, NUM_POINTS, 2), product, CEED_REQUEST_IMMEDIATE);
  const CeedScalar *points = ValuesOf(state), *actual = ValuesOf(product);

  for (int q = 0; q < NUM_POINTS; q++) {
    const double x = points[q], y = x * x, slopes[] = {FOR_EACH_RESULT(SLOPE)};

    for (int k = 0; k < NUM_RESULTS; k++) {
      SetCase("%s at %g", results[k], x);
      EXPECT_CLOSE(actual[q * NUM_RESULTS + k] / 2, slopes[k]);
    }
  }
}

static void TestLanguage(Ceed ceed) {
  Settings              settings = {true, 1.5, 2, {{'a', 0.75}, {'b', -2}}, .time = 3, .table = {4, 5, 6}};
  CeedQFunctionContext  context  = ContextOf(ceed, sizeof settings, &settings);
  CeedContextFieldLabel time;
  CeedScalar            points[NUM_POINTS];

  // Odd multiples of 1/1024 are at no kink.
  for (int q = 0; q < NUM_POINTS; q++) points[q] = (CeedScalar)(103 + 2 * RandomBelow(409)) / 1024;
  CeedQFunctionContextRegisterDouble(context, "time", offsetof(Settings, time), 1, "");
  CeedVector   state    = Keep(VectorOf(ceed, NUM_POINTS, points));
  CeedOperator residual = Keep(
      PointwiseOperator(ceed, Language, TESTS_FOLDER "/derived/language.h:Language", context, NUM_POINTS, NUM_RESULTS));
  CeedOperator jacobian = JacobianOf(residual, state);

  if (!IsHost() && !ResourceIsOpenCL()) {
    EXPECT_CONTAINS(PlanOf(jacobian), "plan: fused");
    if (!ResourceRuns()) return;
  }
  ExpectSlopes(&settings, jacobian, state);
  settings.time = -1;
  CeedOperatorGetContextFieldLabel(jacobian, "time", &time);
  CeedOperatorSetContextDouble(jacobian, time, &settings.time);
  ExpectSlopes(&settings, jacobian, state);
}

// The program's own function, whatever its file says.
static int Square(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt q = 0; q < Q; q++) out[0][q] = ((const CeedScalar *)ctx)[1] * in[0][q] * in[0][q];
  return 0;
}

// Gives the Jacobian, at `state`, of a file that sets `v` from `u` with the `body`, and whose context is {2, 3, 0,
// ...}.
static CeedOperator JacobianOfBody(Ceed ceed, const char *body, int num_values, CeedScalar state) {
  static int  count;
  char        name[32], text[1024], locator[PATH_MAX];
  CeedScalar *values = Scratch(num_values, sizeof *values);

  values[0] = 2, values[1] = 3;
  snprintf(name, sizeof name, "body%d.h", count++);
  snprintf(text, sizeof text,
           "#include <string.h>\n#line 1 \"body.h\"\nCEED_QFUNCTION(Square)" QFUNCTION_PARAMETERS
           " {\n"
           "  const CeedScalar u = in[0][0];\n  CeedScalar v;\n  %s\n  out[0][0] = v;\n  return 0;\n}\n",
           body);
  WriteFile(name, text);
  snprintf(locator, sizeof locator, "%s:Square", TemporaryPath(name));
  CeedQFunctionContext context = ContextOf(ceed, num_values * sizeof *values, values);

  return JacobianOf(Keep(PointwiseOperator(ceed, Square, locator, context, 1, 1)), Filled(ceed, 1, state));
}

static int Apply(CeedOperator op) {
  Ceed ceed = CeedOperatorReturnCeed(op);

  return CeedOperatorApply(op, Filled(ceed, 1, 1), Blank(ceed, 1), CEED_REQUEST_IMMEDIATE);
}

static void TestContexts(Ceed ceed) {
  static const struct {
    const char *body;
    int         num_values;
  } rows[] = {
      // NVRTC takes a compound literal only as C.
      {"typedef struct { CeedScalar a, b; } Pair; Pair p = (Pair){0, 0}; memcpy(&p, ctx, sizeof p);"
       "v = p.b * ((CeedScalar *)ctx)[(int)(u / 8)] * fabs(u) * u / sqrt(4);",
       2},
      {"typedef struct { CeedScalar a; } Base; typedef struct { Base base; CeedScalar b; } Whole; Whole *w = (Whole "
       "*)ctx;"
       "v = ((Base *)ctx)->a / 2;\n#pragma GCC unroll 2\n for (int i = 0; i < 2; i++) v *= u; v *= w->b;",
       2},
      {sizeof(CeedScalar) == 8 ? "v = ((double *)ctx)[1] * u * u;" : "v = ((float *)ctx)[1] * u * u;", 5000},
  };

  for (int i = 0; i < COUNT_OF(rows) && !ResourceIsOpenCL(); i++) {
    SetCase("%s", rows[i].body);
    const CeedScalar *slope = AppliedMatrix(JacobianOfBody(ceed, rows[i].body, rows[i].num_values, 5));

    if (ResourceRuns()) EXPECT_CLOSE(*slope, 30);
  }
}

static void TestCompilersRules(Ceed ceed) {
  static const struct {
    const char *body, *message;
    int         num_values;
  } rows[] = {
      {"double x = u; v = 3 * x * x;", "may put a CeedScalar in no double", 2},
      {"v = 3 * (double)u * u;", "never to a double", 2},
      {"typedef union { int n; CeedScalar x; } Word; v = ((Word *)ctx)[1].x * u * u;", "in a union", 2},
      {"v = ((CeedScalar *)ctx)[1] * u * u;", "more than 8 kB", 5000},
  };

  for (int i = 0; i < (ResourceIsOpenCL() ? 1 : COUNT_OF(rows)); i++) {
    SetCase("%s", rows[i].body);
    EXPECT_ERROR(Apply(JacobianOfBody(ceed, rows[i].body, rows[i].num_values, 5)), CEED_ERROR_BACKEND, rows[i].message);
  }
}

// Only on the host does the residual run anything but its file. The state is zero, at which both give zero.
static void TestChangedFile(Ceed ceed) {
  if (!IsHost()) return;
  CeedOperator jacobian = JacobianOfBody(ceed, "v = 4 * u * u;", 2, 0), transpose;

  EXPECT_ERROR(Apply(jacobian), CEED_ERROR_BACKEND, "the source that was compiled");
  EXPECT_ERROR(CeedOperatorLinearAssembleDiagonal(jacobian, Blank(ceed, 1), CEED_REQUEST_IMMEDIATE), CEED_ERROR_BACKEND,
               "the source that was compiled");
  SumacOperatorCreateTranspose(jacobian, &transpose);
  EXPECT_ERROR(Apply(Keep(transpose)), CEED_ERROR_BACKEND, "the source that was compiled");
}

// Near zero the wrong term is too small to show.
static void TestChangedTermOfHighOrder(Ceed ceed) {
  if (!IsHost()) return;
  CeedOperator       jacobian = JacobianOfBody(ceed, "v = 3 * u * u + pow(u, 5);", 2, 0);
  CeedOperatorField *fields;
  CeedVector         state;

  EXPECT(!Apply(jacobian));
  CeedOperatorGetFields(jacobian, NULL, &fields, NULL, NULL);
  CeedOperatorFieldGetVector(fields[0], &state);
  CeedVectorSetValue(Keep(state), 1);
  EXPECT_ERROR(Apply(jacobian), CEED_ERROR_BACKEND, "the source that was compiled");
}

static void TestVariables(Ceed ceed) {
  if (!IsHost()) return;
  EXPECT_ERROR(Apply(JacobianOfBody(ceed, "static double load = 3; v = load * u * u;", 2, 5)), CEED_ERROR_BACKEND,
               "variable that is not const");
}

static void TestReadingBytes(Ceed ceed) {
  if (!ResourceRuns() || ResourceIsOpenCL() || sizeof(CeedScalar) != 8) return;
  EXPECT_ERROR(Apply(JacobianOfBody(ceed, "v = 3 * u * *(const double *)in[0];", 2, 5)), CEED_ERROR_BACKEND,
               "never a CeedScalar as another type");
}

static void TestResizedContext(Ceed ceed) {
  CeedOperator         jacobian = JacobianOfBody(ceed, "v = 3 * u * u;", 2, 5);
  CeedQFunctionContext context;

  CeedOperatorGetContext(jacobian, &context);
  CeedQFunctionContextSetData(Keep(context), CEED_MEM_HOST, CEED_COPY_VALUES, 64, Scratch(64, 1));
  EXPECT_ERROR(Apply(jacobian), CEED_ERROR_INCOMPATIBLE, "its size must not change");
}

int main(int argc, char **argv) {
  static const Test tests[] = {
      TEST(TestLanguage),     TEST(TestContexts),       TEST(TestCompilersRules),         TEST(TestChangedFile),
      TEST(TestReadingBytes), TEST(TestResizedContext), TEST(TestChangedTermOfHighOrder), TEST(TestVariables)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
