// SumacOperatorCheckJacobian, on Jacobians that are given by hand.
#include "derived/arc.h"
#include "support/small_operator.h"

enum { LENGTH = 20 };

static CeedOperator Residual(Ceed ceed, CeedScalar length, CeedVector slope) {
  CeedElemRestriction  rstr = Separate(ceed, LENGTH, 1, 1);
  CeedQFunctionContext context;
  CeedQFunction        qf;

  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(Keep(context), CEED_MEM_HOST, CEED_COPY_VALUES, sizeof length, &length);
  CeedQFunctionCreateInterior(ceed, 1, Arc, TESTS_FOLDER "/derived/arc.h:Arc", &qf);
  CeedQFunctionSetContext(Keep(qf), context);
  return OPERATOR(ceed, .qf = qf, .in = {{rstr}}, .out = {{rstr}, {rstr, .vec = slope}});
}

static CeedScalar ErrorOf(CeedOperator residual, CeedOperator jacobian, CeedVector state) {
  CeedScalar error = -1;

  SumacOperatorCheckJacobian(residual, jacobian, state, &error);
  return error;
}

static void TestRightAtAnyScale(Ceed ceed) {
  static const CeedScalar lengths[] = {1, 1e-6, 1e6};

  for (int i = 0; i < COUNT_OF(lengths); i++) {
    CeedVector slope = Blank(ceed, LENGTH), state = Noise(ceed, LENGTH);

    SetCase("length %g", lengths[i]);
    CeedVectorScale(state, lengths[i] / 2);
    const CeedScalar *x = ValuesOf(state);

    EXPECT(ErrorOf(Residual(ceed, lengths[i], slope), Pointwise(ceed, slope, NULL, NULL), state) < sqrt(CEED_EPSILON));
    EXPECT_VECTOR(state, x);
    EXPECT_CLOSE(ValuesOf(slope)[0] * lengths[i], 1 / sqrt(1 - pow(x[0] / lengths[i], 2)));
  }
}

// At zero the slope is 1.
static void TestWrong(Ceed ceed) {
  CeedOperator residual = Residual(ceed, 1, Blank(ceed, LENGTH));
  CeedVector   zero     = Filled(ceed, LENGTH, 0);
  CeedOperator empty    = SumOf(ceed, 0, NULL);

  EXPECT(fabs(ErrorOf(residual, Pointwise(ceed, Filled(ceed, LENGTH, 0.9), NULL, NULL), zero) - 0.1) < 1e-3);
  EXPECT_CLOSE(ErrorOf(residual, empty, zero), 1);
  EXPECT(isinf(ErrorOf(residual, Pointwise(ceed, Filled(ceed, LENGTH, NAN), NULL, NULL), zero)));
  EXPECT(isinf(ErrorOf(residual, empty, Filled(ceed, LENGTH, 2))));
}

static int refusal;

static int SquareUpToOne(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt q = 0; q < Q; q++) {
    if (in[0][q] > 1) return refusal;
    out[0][q] = in[0][q] * in[0][q];
  }
  return 0;
}

static void TestStepsThatAreRefused(Ceed ceed) {
  const CeedScalar    state = 1 - (CeedScalar)cbrt(CEED_EPSILON) / 4;
  CeedElemRestriction rstr  = Separate(ceed, LENGTH, 1, 1);
  CeedQFunction       qf;

  CeedQFunctionCreateInterior(ceed, 1, SquareUpToOne, "", &qf);
  CeedOperator residual = OPERATOR(ceed, .qf = Keep(qf), .in = {{rstr}}, .out = {{rstr}});

  // -1 is also the code of a major error.
  for (refusal = -1; refusal <= 1; refusal += 2) {
    EXPECT(ErrorOf(residual, Pointwise(ceed, Filled(ceed, LENGTH, 2 * state), NULL, NULL),
                   Filled(ceed, LENGTH, state)) < sqrt(CEED_EPSILON));
  }
}

static void TestRefusals(Ceed ceed) {
  CeedVector   x  = Noise(ceed, LENGTH);
  CeedOperator op = Pointwise(ceed, x, NULL, NULL);
  CeedScalar   error;

  EXPECT_ERROR(SumacOperatorCheckJacobian(op, Pointwise(ceed, Noise(ceed, 3), NULL, NULL), x, &error),
               CEED_ERROR_DIMENSION, "jacobian has length 3");
  EXPECT_ERROR(SumacOperatorCheckJacobian(Pointwise(ceed, x, x, NULL), op, x, &error), CEED_ERROR_INCOMPATIBLE,
               "no active input");
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestRightAtAnyScale), TEST(TestWrong), TEST(TestStepsThatAreRefused),
                               TEST(TestRefusals)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
