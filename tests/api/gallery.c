// The built-in QFunctions, against the formulas that define them.
#include "support/test.h"

enum { Q = 3 };

// Applies `qf` to Q points of one or two inputs, and returns its output.
static const CeedScalar *Evaluate(CeedQFunction qf, const CeedScalar *first, const CeedScalar *second) {
  Ceed                ceed = CeedQFunctionReturnCeed(qf);
  CeedQFunctionField *inputs, *outputs;
  CeedInt             num_inputs, size;
  CeedVector          u[2] = {NULL}, v;

  CeedQFunctionGetFields(qf, &num_inputs, &inputs, NULL, &outputs);
  for (int i = 0; i < num_inputs; i++) {
    CeedQFunctionFieldGetSize(inputs[i], &size);
    u[i] = VectorOf(ceed, size * Q, i ? second : first);
  }
  CeedQFunctionFieldGetSize(outputs[0], &size);
  CeedVectorCreate(ceed, size * Q, &v);
  CeedQFunctionApply(qf, Q, u, &v);
  const CeedScalar *result = ValuesOf(v);

  CeedVectorDestroy(&u[0]);
  CeedVectorDestroy(&u[1]);
  CeedVectorDestroy(&v);
  return result;
}

static const CeedScalar *EvaluateByName(Ceed ceed, const char *prefix, int dim, const char *suffix,
                                        const CeedScalar *first, const CeedScalar *second) {
  char          name[32];
  CeedQFunction qf;

  snprintf(name, sizeof name, "%s%dD%s", prefix, dim, suffix);
  CeedQFunctionCreateInteriorByName(ceed, dim ? name : prefix, &qf);
  const CeedScalar *result = Evaluate(qf, first, second);

  CeedQFunctionDestroy(&qf);
  return result;
}

// Describes the fields and the estimate in one line.
static const char *Summary(CeedQFunction qf) {
  FILE               *stream = StartCapture();
  CeedQFunctionField *inputs, *outputs;
  CeedInt             num_inputs, num_outputs, size;
  CeedSize            flops;
  CeedEvalMode        mode;
  const char         *name;

  CeedQFunctionGetFields(qf, &num_inputs, &inputs, &num_outputs, &outputs);
  for (int i = 0; i < num_inputs + num_outputs; i++) {
    CeedQFunctionFieldGetData(i < num_inputs ? inputs[i] : outputs[i - num_inputs], &name, &size, &mode);
    fprintf(stream, "%s%s %d %.4s, ", i == num_inputs ? "to " : "", name, size, CeedEvalModes[mode]);
  }
  CeedQFunctionGetFlopsEstimate(qf, &flops);
  fprintf(stream, "%td", flops);
  return EndCapture();
}

static void TestCatalog(Ceed ceed) {
  static const struct {
    const char *name, *summary, *kernel_name;
  } cases[] = {
      {"Mass1DBuild", "dx 1 grad, weights 1 quad, to qdata 1 none, 1", NULL},
      {"Mass2DBuild", "dx 4 grad, weights 1 quad, to qdata 1 none, 4", NULL},
      {"Mass3DBuild", "dx 9 grad, weights 1 quad, to qdata 1 none, 15", NULL},
      {"MassApply", "u 1 inte, qdata 1 none, to v 1 inte, 1", NULL},
      {"Vector3MassApply", "u 3 inte, qdata 1 none, to v 3 inte, 3", NULL},
      {"Poisson1DBuild", "dx 1 grad, weights 1 quad, to qdata 1 none, 1", NULL},
      {"Poisson2DBuild", "dx 4 grad, weights 1 quad, to qdata 3 none, 17", NULL},
      {"Poisson3DBuild", "dx 9 grad, weights 1 quad, to qdata 6 none, 69", NULL},
      {"Poisson1DApply", "du 1 grad, qdata 1 none, to dv 1 grad, 1", NULL},
      {"Poisson2DApply", "du 2 grad, qdata 3 none, to dv 2 grad, 6", NULL},
      {"Poisson3DApply", "du 3 grad, qdata 6 none, to dv 3 grad, 15", NULL},
      {"Vector3Poisson1DApply", "du 3 grad, qdata 1 none, to dv 3 grad, 3", NULL},
      {"Vector3Poisson2DApply", "du 6 grad, qdata 3 none, to dv 6 grad, 18", NULL},
      {"Vector3Poisson3DApply", "du 9 grad, qdata 6 none, to dv 9 grad, 45", NULL},
      {"Identity", "0", NULL},
      {"Identity to scalar", "0", "IdentityScalar"},
      {"Scale", "-1", NULL},
      {"Scale (scalar)", "-1", "ScaleScalar"},
  };
  CeedQFunction qf = CEED_QFUNCTION_NONE;
  const char   *text;

  EXPECT_EQUAL(CeedQFunctionRegisterAll(), 0);
  EXPECT_ERROR(CeedQFunctionCreateInteriorByName(ceed, "Mass", &qf), CEED_ERROR_UNSUPPORTED, "\"Mass\"");
  EXPECT_ERROR(CeedQFunctionCreateInteriorByName(ceed, NULL, &qf), CEED_ERROR_INCOMPLETE, "NULL");
  EXPECT(qf == CEED_QFUNCTION_NONE);
  for (int i = 0; i < COUNT_OF(cases); i++) {
    CeedQFunctionCreateInteriorByName(ceed, cases[i].name, &qf);
    CeedQFunctionGetName(qf, &text);
    EXPECT_STRING(text, cases[i].name);
    CeedQFunctionGetKernelName(qf, &text);
    EXPECT_STRING(text, cases[i].kernel_name ? cases[i].kernel_name : cases[i].name);
    CeedQFunctionGetSourcePath(qf, &text);
    EXPECT_CONTAINS(text, "gallery/");
    EXPECT_STRING(Summary(qf), cases[i].summary);
    CeedQFunctionView(qf, StartCapture());
    EXPECT_CONTAINS(EndCapture(), "Gallery CeedQFunction - ");
    CeedQFunctionDestroy(&qf);
  }
}

static void TestMassApply(Ceed ceed) {
  const CeedScalar *u = RandomArray(3 * Q), *qdata = RandomArray(Q);
  CeedScalar        expected[3 * Q];

  for (int i = 0; i < 3 * Q; i++) expected[i] = qdata[i % Q] * u[i];
  EXPECT_ARRAY(Q, EvaluateByName(ceed, "MassApply", 0, "", u, qdata), expected);
  EXPECT_ARRAY(3 * Q, EvaluateByName(ceed, "Vector3MassApply", 0, "", u, qdata), expected);
}

static int Voigt(int dim, int d, int e) {
  static const int order[3][3][3] = {{{0}}, {{0, 2}, {2, 1}}, {{0, 5, 4}, {5, 1, 3}, {4, 3, 2}}};

  return order[dim - 1][d][e];
}

// Random Jacobians that are far from singular. The first is inverted.
static CeedScalar *RandomJacobians(int dim) {
  CeedScalar *dx = RandomArray(dim * dim * Q);

  for (int i = 0; i < dim * Q; i++) dx[i / Q * (dim + 1) * Q + i % Q] += i ? 4 : -4;
  return dx;
}

// The mass data is w det(J), and the Poisson data S is defined by J S J^T = w det(J) I.
static void TestBuild(Ceed ceed) {
  for (int dim = 1; dim <= 3; dim++) {
    const CeedScalar *dx = RandomJacobians(dim), *w = RandomArray(Q);
    const CeedScalar *mass = EvaluateByName(ceed, "Mass", dim, "Build", dx, w);
    const CeedScalar *S    = EvaluateByName(ceed, "Poisson", dim, "Build", dx, w);

    SetCase("dim = %d", dim);
    for (int q = 0; q < Q; q++) {
      CeedScalar J[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, determinant = 0;

      for (int k = 0; k < dim * dim; k++) J[k % dim][k / dim] = dx[k * Q + q];
      for (int c = 0; c < 3; c++) {
        determinant += J[0][c] * (J[1][(c + 1) % 3] * J[2][(c + 2) % 3] - J[1][(c + 2) % 3] * J[2][(c + 1) % 3]);
      }
      EXPECT_CLOSE(mass[q], w[q] * determinant);
      for (int ab = 0; ab < dim * dim; ab++) {
        CeedScalar entry = 0;

        for (int de = 0; de < dim * dim; de++) {
          entry += J[ab / dim][de / dim] * S[Voigt(dim, de / dim, de % dim) * Q + q] * J[ab % dim][de % dim];
        }
        EXPECT_CLOSE(entry, ab / dim == ab % dim ? mass[q] : 0);
      }
    }
  }
}

static void TestPoissonApply(Ceed ceed) {
  for (int dim = 1; dim <= 3; dim++) {
    for (int num_comp = 1; num_comp <= 3; num_comp += 2) {
      const int         stride = num_comp * Q;
      const CeedScalar *du = RandomArray(dim * stride), *S = RandomArray(6 * Q);
      CeedScalar        expected[9 * Q] = {0};

      SetCase("dim = %d, num_comp = %d", dim, num_comp);
      for (int i = 0; i < dim * stride; i++) {
        for (int e = 0; e < dim; e++)
          expected[i] += S[Voigt(dim, i / stride, e) * Q + i % Q] * du[e * stride + i % stride];
      }
      EXPECT_ARRAY(dim * stride,
                   EvaluateByName(ceed, num_comp == 1 ? "Poisson" : "Vector3Poisson", dim, "Apply", du, S), expected);
    }
  }
}

// A size of zero leaves that field out.
static CeedQFunction WithFields(Ceed ceed, const char *name, CeedInt input, CeedInt scale, CeedInt output) {
  CeedQFunction qf;

  CeedQFunctionCreateInteriorByName(ceed, name, &qf);
  CeedQFunctionAddInput(qf, "input", input, CEED_EVAL_NONE);
  if (scale) CeedQFunctionAddInput(qf, "scale", scale, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "output", output, CEED_EVAL_NONE);
  return qf;
}

static void AttachSize(CeedQFunction qf, size_t bytes, CeedInt size) {
  CeedQFunctionContext ctx;

  CeedQFunctionContextCreate(CeedQFunctionReturnCeed(qf), &ctx);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, bytes, &size);
  CeedQFunctionSetContext(qf, ctx);
  CeedQFunctionContextDestroy(&ctx);
}

static void TestScale(Ceed ceed) {
  const CeedScalar *a = RandomArray(2 * Q), *s = RandomArray(2 * Q);

  for (int scale_size = 1; scale_size <= 2; scale_size++) {
    CeedQFunction        qf = WithFields(ceed, scale_size == 1 ? "Scale (scalar)" : "Scale", 2, scale_size, 2);
    CeedQFunctionContext ctx;
    CeedScalar           expected[2 * Q];

    for (int i = 0; i < 2 * Q; i++) expected[i] = s[i % (scale_size * Q)] * a[i];
    CeedQFunctionGetContext(qf, &ctx);
    EXPECT(!ctx);
    EXPECT_ARRAY(2 * Q, Evaluate(qf, a, s), expected);
    AttachSize(qf, sizeof(CeedInt), 2);
    EXPECT_ARRAY(2 * Q, Evaluate(qf, a, s), expected);
    CeedQFunctionDestroy(&qf);
  }
}

static void TestIdentities(Ceed ceed) {
  const CeedScalar *a  = RandomArray(4 * Q);
  CeedQFunction qfs[3] = {NULL, WithFields(ceed, "Identity", 4, 0, 4), WithFields(ceed, "Identity to scalar", 4, 0, 1)};
  CeedQFunctionContext  ctx;
  CeedContextFieldLabel label;
  const int32_t        *size;
  size_t                num_values;

  EXPECT_ERROR(CeedQFunctionCreateIdentity(ceed, -1, CEED_EVAL_NONE, CEED_EVAL_NONE, qfs), CEED_ERROR_DIMENSION,
               "is -1");
  CeedQFunctionCreateIdentity(ceed, 4, CEED_EVAL_GRAD, CEED_EVAL_NONE, qfs);
  EXPECT_STRING(Summary(qfs[0]), "input 4 grad, to output 4 none, 0");
  CeedQFunctionGetContext(qfs[0], &ctx);
  CeedQFunctionContextGetFieldLabel(ctx, "size", &label);
  CeedQFunctionContextGetInt32Read(ctx, label, &num_values, &size);
  EXPECT_EQUAL(*size, 4);
  CeedQFunctionContextRestoreInt32Read(ctx, label, &size);
  CeedQFunctionContextDestroy(&ctx);
  for (int i = 0; i < COUNT_OF(qfs); i++) {
    bool is_identity;

    CeedQFunctionIsIdentity(qfs[i], &is_identity);
    EXPECT_EQUAL(is_identity, i == 0);
    EXPECT_ARRAY(i < 2 ? 4 * Q : Q, Evaluate(qfs[i], a, NULL), a);
    CeedQFunctionDestroy(&qfs[i]);
  }
}

static void TestSizesThatDoNotFit(Ceed ceed) {
  static const struct {
    CeedInt     input, scale, output, context_bytes, size;
    int         code;
    const char *part;
  } cases[] = {
      {2, 0, 2, 0, 0, CEED_ERROR_INCOMPLETE, "it needs 2 and 1"},
      {2, 1, 2, 0, 0, CEED_ERROR_DIMENSION, "field \"scale\""},
      {3, 3, 2, 4, 3, CEED_ERROR_DIMENSION, "field \"output\""},
      {2, 2, 2, 4, -1, CEED_ERROR_DIMENSION, "-1 entries"},
      {2, 2, 2, 2, 2, CEED_ERROR_DIMENSION, "2 bytes"},
  };
  CeedVector u = RandomVector(ceed, 3), v = RandomVector(ceed, 3);

  for (int i = 0; i < COUNT_OF(cases); i++) {
    CeedQFunction qf = WithFields(ceed, "Scale", cases[i].input, cases[i].scale, cases[i].output);

    if (cases[i].context_bytes) AttachSize(qf, cases[i].context_bytes, cases[i].size);
    EXPECT_ERROR(CeedQFunctionApply(qf, 1, (CeedVector[]){u, u}, &v), cases[i].code, cases[i].part);
    CeedQFunctionDestroy(&qf);
  }
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestCatalog),          TEST(TestMassApply), TEST(TestBuild),
                        TEST(TestPoissonApply),     TEST(TestScale),     TEST(TestIdentities),
                        TEST(TestSizesThatDoNotFit)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
