// The user's QFunctions: their description, their contexts, and CeedQFunctionApply.
#include "api/qfunction.h"

#include <string.h>

#include "support/test.h"

// As ceed/cuda.h and ceed/hip.h declare them, without the vendors' headers.
CEED_EXTERN int CeedQFunctionSetCUDAUserFunction(CeedQFunction qf, void *f);
CEED_EXTERN int CeedQFunctionSetHIPUserFunction(CeedQFunction qf, void *f);

static bool ResourceHas(const char *part) { return strstr(TestResource(), part); }

// A QFunction with one input and one output of size 1, and vectors for one point.
typedef struct {
  CeedQFunction        qf;
  CeedQFunctionContext ctx;
  CeedVector           u, v;
} Fixture;

static Fixture FixtureCreate(Ceed ceed, CeedQFunctionUser user, const char *source, Counter *counter) {
  Fixture f = {.u = VectorOf(ceed, 1, (CeedScalar[]){3}), .v = VectorOf(ceed, 1, (CeedScalar[]){-1})};

  CeedQFunctionCreateInterior(ceed, 1, user, source, &f.qf);
  CeedQFunctionAddInput(f.qf, "u", 1, CEED_EVAL_WEIGHT);
  CeedQFunctionAddOutput(f.qf, "v", 1, CEED_EVAL_INTERP);
  CeedQFunctionContextCreate(ceed, &f.ctx);
  CeedQFunctionContextSetData(f.ctx, CEED_MEM_HOST, CEED_USE_POINTER, sizeof *counter, counter);
  CeedQFunctionSetContext(f.qf, f.ctx);
  return f;
}

static int FixtureApply(Fixture *f) { return CeedQFunctionApply(f->qf, 1, &f->u, &f->v); }

// Also shows that no lock is left, since these would refuse.
static void FixtureDestroy(Fixture *f) {
  CeedQFunctionDestroy(&f->qf);
  CeedQFunctionContextSetData(f->ctx, CEED_MEM_HOST, CEED_COPY_VALUES, 0, NULL);
  CeedQFunctionContextDestroy(&f->ctx);
  CeedVectorDestroy(&f->u);
  CeedVectorDestroy(&f->v);
}

static void TestLocators(Ceed ceed) {
  const char   *text;
  CeedQFunction qf = CEED_QFUNCTION_NONE;

  EXPECT_ERROR(CeedQFunctionCreateInterior(ceed, 1, WeightedSum, "file.h", &qf), CEED_ERROR_INCOMPLETE, "file.h");
  EXPECT_ERROR(CeedQFunctionCreateInterior(ceed, 0, WeightedSum, "", &qf), CEED_ERROR_DIMENSION, "vec_length is 0");
  EXPECT(qf == CEED_QFUNCTION_NONE);
  CeedQFunctionCreateInterior(ceed, 1, WeightedSum, NULL, &qf);
  CeedQFunctionGetName(qf, &text);
  EXPECT_STRING(text, "");
  CeedQFunctionGetSourcePath(qf, &text);
  EXPECT(!text);
  CeedQFunctionDestroy(&qf);

  CeedQFunctionCreateInterior(ceed, 1, WeightedSum, "a:b/missing.h:Name", &qf);
  CeedQFunctionGetKernelName(qf, &text);
  EXPECT_STRING(text, "Name");
  EXPECT_ERROR(CeedQFunctionGetSourcePath(qf, &text), CEED_ERROR_MAJOR, "a:b/missing.h ");
  CeedQFunctionDestroy(&qf);

  CeedQFunctionCreateInterior(ceed, 1, WeightedSum, "support/../api/qfunction.h:WeightedSum", &qf);
  CeedAddJitSourceRoot(ceed, TESTS_FOLDER);
  CeedQFunctionGetSourcePath(qf, &text);
  EXPECT_STRING(text, TESTS_FOLDER "/support/../api/qfunction.h");
  CeedQFunctionDestroy(&qf);
}

static void TestFields(Ceed ceed) {
  Fixture             f = FixtureCreate(ceed, ScaleAndCount, ScaleAndCount_loc, NULL);
  CeedQFunctionField *inputs, *outputs;
  CeedInt             num_inputs, num_outputs, size;
  CeedEvalMode        mode;
  const char         *name;
  bool                is_immutable;

  EXPECT_ERROR(CeedQFunctionAddInput(f.qf, "v", 1, CEED_EVAL_NONE), CEED_ERROR_MINOR, "unique");
  EXPECT_ERROR(CeedQFunctionAddOutput(f.qf, "u", 1, CEED_EVAL_NONE), CEED_ERROR_MINOR, "unique");
  EXPECT_ERROR(CeedQFunctionAddInput(f.qf, "w", 2, CEED_EVAL_WEIGHT), CEED_ERROR_DIMENSION, "input of size 2");
  EXPECT_ERROR(CeedQFunctionAddOutput(f.qf, "w", 1, CEED_EVAL_WEIGHT), CEED_ERROR_DIMENSION, "output of size 1");
  EXPECT_ERROR(CeedQFunctionAddInput(f.qf, "w", -1, CEED_EVAL_NONE), CEED_ERROR_DIMENSION, "is -1");
  EXPECT_ERROR(CeedQFunctionAddInput(f.qf, "w", 1, CEED_EVAL_INTERP | CEED_EVAL_GRAD), CEED_ERROR_DIMENSION, "is 3");
  EXPECT_ERROR(CeedQFunctionAddInput(f.qf, NULL, 1, CEED_EVAL_NONE), CEED_ERROR_INCOMPATIBLE, "field_name is NULL");
  CeedQFunctionGetNumArgs(f.qf, NULL, NULL);
  CeedQFunctionAddInput(f.qf, "U", 6, CEED_EVAL_GRAD);
  CeedQFunctionSetNumViewTabs(f.qf, 1);
  CeedQFunctionGetNumViewTabs(f.qf, &size);
  EXPECT_EQUAL(size, 1);
  CeedQFunctionView(f.qf, StartCapture());
  EXPECT_STRING(EndCapture(),
                "  User CeedQFunction - ScaleAndCount\n    2 input fields:\n"
                "      Input field 0:\n        Name: \"u\"\n        Size: 1\n        EvalMode: \"quadrature weights\"\n"
                "      Input field 1:\n        Name: \"U\"\n        Size: 6\n        EvalMode: \"gradient\"\n"
                "    1 output field:\n"
                "      Output field 0:\n        Name: \"v\"\n        Size: 1\n        EvalMode: \"interpolation\"\n");
  CeedQFunctionIsImmutable(f.qf, &is_immutable);
  EXPECT(!is_immutable);
  CeedQFunctionGetFields(f.qf, &num_inputs, &inputs, &num_outputs, &outputs);
  CeedQFunctionFieldGetSize(inputs[1], &size);
  CeedQFunctionFieldGetEvalMode(inputs[1], &mode);
  CeedQFunctionFieldGetName(outputs[0], &name);
  EXPECT(num_inputs == 2 && num_outputs == 1 && size == 6 && mode == CEED_EVAL_GRAD && !strcmp(name, "v"));
  EXPECT_ERROR(CeedQFunctionAddInput(f.qf, "late", 1, CEED_EVAL_NONE), CEED_ERROR_MAJOR, "fixed");
  FixtureDestroy(&f);
}

// As libCEED's fluids example declares.
static void TestEmptyField(Ceed ceed) {
  Counter    counter   = {.factor = 2};
  Fixture    f         = FixtureCreate(ceed, ScaleAndCount, ScaleAndCount_loc, &counter);
  CeedVector inputs[2] = {f.u, NULL};
  CeedScalar result;

  CeedQFunctionAddInput(f.qf, "empty", 0, CEED_EVAL_NONE);
  CeedVectorCreate(ceed, 0, &inputs[1]);
  CeedQFunctionApply(f.qf, 1, inputs, &f.v);
  CeedVectorNorm(f.v, CEED_NORM_1, &result);
  EXPECT(result == 6);
  CeedVectorDestroy(&inputs[1]);
  FixtureDestroy(&f);
}

static void TestProperties(Ceed ceed) {
  CeedQFunction     qf, copy = NULL;
  CeedQFunctionUser user;
  CeedSize          flops;
  CeedInt           vector_length;
  bool              is_writable, is_identity;
  Ceed              owner;
  void             *data = &flops;

  CeedQFunctionCreateInterior(ceed, 4, WeightedSum, WeightedSum_loc, &copy);
  CeedQFunctionReference(qf = copy);
  CeedQFunctionReferenceCopy(qf, &copy);
  CeedQFunctionDestroy(&copy);
  CeedQFunctionGetUserFunction(qf, &user);
  CeedQFunctionGetVectorLength(qf, &vector_length);
  CeedQFunctionIsContextWritable(qf, &is_writable);
  CeedQFunctionIsIdentity(qf, &is_identity);
  CeedQFunctionGetFlopsEstimate(qf, &flops);
  EXPECT(user == WeightedSum && vector_length == 4 && is_writable && !is_identity && flops == -1);
  EXPECT_ERROR(CeedQFunctionApply(qf, 6, NULL, NULL), CEED_ERROR_DIMENSION, "vector length 4");
  CeedQFunctionSetUserFlopsEstimate(qf, 12);
  EXPECT_ERROR(CeedQFunctionSetUserFlopsEstimate(qf, -2), CEED_ERROR_INCOMPATIBLE, "flops is -2");
  CeedQFunctionGetFlopsEstimate(qf, &flops);
  CeedQFunctionGetContextData(qf, CEED_MEM_HOST, &data);
  CeedQFunctionGetCeed(qf, &owner);
  EXPECT(flops == 12 && !data && owner == ceed && CeedQFunctionReturnCeed(qf) == ceed);
  CeedQFunctionRestoreContextData(qf, &data);
  CeedDestroy(&owner);
  CeedQFunctionDestroy(&qf);
}

static void TestManyFields(Ceed ceed) {
  enum { Q = 300 };
  const CeedScalar *a = RandomArray(2 * Q + 1), *b = RandomArray(2 * Q);
  CeedScalar        expected[2 * Q];
  CeedVector        u[NUM_TERMS] = {VectorOf(ceed, 2 * Q + 1, a), VectorOf(ceed, 2 * Q, b)}, v[2];
  CeedQFunction     qf;

  CeedQFunctionCreateInterior(ceed, 1, WeightedSum, WeightedSum_loc, &qf);
  for (int k = 0; k < NUM_TERMS; k++) {
    CeedQFunctionAddInput(qf, (char[]){(char)('a' + k), '\0'}, 2, CEED_EVAL_NONE);
    u[k] = u[k % 2];
  }
  CeedQFunctionAddOutput(qf, "sum", 2, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "last", 1, CEED_EVAL_NONE);
  CeedVectorCreate(ceed, 2 * Q, &v[0]);
  CeedVectorCreate(ceed, Q, &v[1]);
  CeedQFunctionApply(qf, 0, u, v);
  CeedQFunctionApply(qf, Q, u, v);
  EXPECT_ERROR(CeedQFunctionApply(qf, Q + 1, u, v), CEED_ERROR_DIMENSION, "u[0]");
  EXPECT_ERROR(CeedQFunctionApply(qf, Q, u, (CeedVector[]){v[1], v[0]}), CEED_ERROR_DIMENSION, "v[0]");
  EXPECT_ERROR(CeedQFunctionApply(qf, Q, u, (CeedVector[]){v[0], v[0]}), CEED_ERROR_ACCESS, "another argument");
  EXPECT_ERROR(CeedQFunctionApply(qf, Q, u, (CeedVector[]){v[0], u[1]}), CEED_ERROR_ACCESS, "another argument");
  EXPECT_ERROR(CeedQFunctionApply(qf, Q, NULL, v), CEED_ERROR_INCOMPATIBLE, "u is NULL");
  for (int i = 0; i < 2 * Q; i++) expected[i] = 90 * a[i] + 100 * b[i];
  EXPECT_VECTOR(v[0], expected);
  EXPECT_VECTOR(v[1], a + Q);
  for (int i = 0; i < 2; i++) {
    CeedVectorDestroy(&u[i]);
    CeedVectorDestroy(&v[i]);
  }
  CeedQFunctionDestroy(&qf);
}

static void TestWritableContext(Ceed ceed) {
  Counter counter = {.factor = 2}, *data;
  Fixture f       = FixtureCreate(ceed, ScaleAndCount, ScaleAndCount_loc, &counter);

  FixtureApply(&f);
  FixtureApply(&f);
  EXPECT_CLOSE(*ValuesOf(f.v), 6);
  // A device keeps the context between applies, and copies it back only when the host asks.
  EXPECT_EQUAL(counter.num_calls, ResourceHas("/gpu") ? 0 : 2);
  CeedQFunctionGetContextData(f.qf, CEED_MEM_HOST, &data);
  EXPECT_EQUAL(counter.num_calls, 2);
  data->factor = 5;
  EXPECT_ERROR(FixtureApply(&f), CEED_ERROR_MINOR, "lock is in use");
  CeedQFunctionRestoreContextData(f.qf, &data);
  CeedQFunctionContextGetDataRead(f.ctx, CEED_MEM_HOST, &data);
  EXPECT_ERROR(FixtureApply(&f), CEED_ERROR_MINOR, "read access");
  CeedQFunctionContextRestoreDataRead(f.ctx, &data);
  EXPECT_CLOSE(*ValuesOf(f.v), 6);
  FixtureApply(&f);
  EXPECT_CLOSE(*ValuesOf(f.v), 15);
  CeedQFunctionContextSetData(f.ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof counter, &(Counter){.factor = 7});
  FixtureApply(&f);
  EXPECT_CLOSE(*ValuesOf(f.v), 21);
  CeedQFunctionContextSetData(f.ctx, CEED_MEM_HOST, CEED_USE_POINTER, sizeof counter, NULL);
  EXPECT_ERROR(FixtureApply(&f), CEED_ERROR_BACKEND, "no data");
  FixtureDestroy(&f);
}

static void TestReadOnlyContext(Ceed ceed) {
  Counter counter = {.factor = 2}, *data;
  Fixture f       = FixtureCreate(ceed, ScaleAndCount, ScaleAndCount_loc, &counter);

  CeedQFunctionSetContextWritable(f.qf, false);
  CeedQFunctionGetContextData(f.qf, CEED_MEM_HOST, &data);
  if (ResourceHas("memcheck")) {
    EXPECT_ERROR(FixtureApply(&f), CEED_ERROR_BACKEND, "Context data changed while accessed in read-only mode");
  } else {
    FixtureApply(&f);
  }
  EXPECT_CLOSE(*ValuesOf(f.v), 6);
  CeedQFunctionRestoreContextData(f.qf, &data);
  FixtureDestroy(&f);
}

static void TestContextOfAnotherCeed(Ceed ceed) {
  Ceed                 host    = OpenCeed("/cpu/self/ref/serial");
  Counter              counter = {.factor = 4};
  Fixture              f       = FixtureCreate(ceed, ScaleAndCount, ScaleAndCount_loc, NULL);
  CeedQFunctionContext ctx;

  CeedQFunctionContextCreate(host, &ctx);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_USE_POINTER, sizeof counter, &counter);
  CeedQFunctionSetContext(f.qf, ctx);
  CeedQFunctionContextDestroy(&ctx);
  CeedDestroy(&host);
  if (ResourceHas("/gpu")) EXPECT_ERROR(FixtureApply(&f), CEED_ERROR_INCOMPATIBLE, "share a device");
  else FixtureApply(&f);
  EXPECT_CLOSE(*ValuesOf(f.v), ResourceHas("/gpu") ? -1 : 12);
  CeedQFunctionSetContext(f.qf, NULL);
  CeedQFunctionGetContext(f.qf, &ctx);
  EXPECT(!ctx);
  FixtureDestroy(&f);
}

static void TestLaterOutputOfAnotherCeed(Ceed ceed) {
  if (!ResourceHas("/gpu")) return;  // The host can reach any vector.
  Fixture    f         = FixtureCreate(ceed, ScaleAndCount, ScaleAndCount_loc, &(Counter){.factor = 4});
  CeedVector outputs[] = {f.v, Keep(VectorOf(Keep(OpenCeed("/cpu/self")), 1, NULL))};

  CeedQFunctionAddOutput(f.qf, "w", 1, CEED_EVAL_NONE);
  EXPECT_ERROR(CeedQFunctionApply(f.qf, 1, &f.u, outputs), CEED_ERROR_INCOMPATIBLE, "another Ceed");
  EXPECT_CLOSE(*ValuesOf(f.v), -1);
  FixtureDestroy(&f);
}

static void TestKernelOfAnotherVendorIsIgnored(Ceed ceed) {
  Counter counter = {.factor = 2};
  Fixture f       = FixtureCreate(ceed, ScaleAndCount, ScaleAndCount_loc, &counter);

  if (!ResourceHas("cuda")) CeedQFunctionSetCUDAUserFunction(f.qf, &counter);
  if (!ResourceHas("hip")) CeedQFunctionSetHIPUserFunction(f.qf, &counter);
  FixtureApply(&f);
  EXPECT_CLOSE(*ValuesOf(f.v), 6);
  FixtureDestroy(&f);
}

static int ReturnCountAndWriteNothing(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return ((Counter *)ctx)->num_calls;
}

static void TestFailingFunctions(Ceed ceed) {
  Counter counter = {.num_calls = 7};
  Fixture f       = FixtureCreate(ceed, ReturnCountAndWriteNothing, "", &counter),
          empty   = FixtureCreate(ceed, NULL, "", &counter);

  EXPECT_ERROR(FixtureApply(&empty), CEED_ERROR_BACKEND, "QFunction");
  if (ResourceHas("/cpu")) {
    EXPECT_ERROR(FixtureApply(&f), CEED_ERROR_BACKEND, "returned 7");
    counter.num_calls = -3;
    EXPECT_ERROR(FixtureApply(&f), -3, "returned -3");
  }
  counter.num_calls = 0;
  if (ResourceHas("memcheck")) EXPECT_ERROR(FixtureApply(&f), CEED_ERROR_BACKEND, "unwritten");
  FixtureDestroy(&f);
  FixtureDestroy(&empty);
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestLocators),
      TEST(TestFields),
      TEST(TestEmptyField),
      TEST(TestProperties),
      TEST(TestManyFields),
      TEST(TestWritableContext),
      TEST(TestReadOnlyContext),
      TEST(TestContextOfAnotherCeed),
      TEST(TestLaterOutputOfAnotherCeed),
      TEST(TestKernelOfAnotherVendorIsIgnored),
      TEST(TestFailingFunctions),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
