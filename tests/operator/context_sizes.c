// A kernel that was compiled for the sizes in a context stays right when they change.
#include "operator/context_sizes.h"

#include <string.h>

#include "support/small_operator.h"

enum { NUM_ELEM = 19, NUM_COMP = 3 };

static CeedOperator OperatorFor(Ceed ceed, bool has_basis, CeedQFunctionContext *context) {
  ReverseContext values = {0.75, 17, NUM_COMP};
  CeedQFunction  qf;
  Binding        u = {Chain(ceed, NUM_ELEM, 8, NUM_COMP)};

  CeedQFunctionContextCreate(ceed, context);
  CeedQFunctionContextSetData(Keep(*context), CEED_MEM_HOST, CEED_COPY_VALUES, sizeof values, &values);
  CeedQFunctionCreateInterior(ceed, 1, Reverse, Reverse_loc, &qf);
  CeedQFunctionSetContext(qf, *context);
  CeedQFunctionSetContextWritable(qf, strstr(TestResource(), "/cuda") != NULL);
  if (has_basis) {
    u.basis = Lagrange(ceed, 3, NUM_COMP, 2, 3);
    u.mode  = CEED_EVAL_INTERP;
  }
  return OPERATOR(ceed, Keep(qf), .in = {u}, .out = {u});
}

static CeedScalar *ResultFor(CeedOperator op, CeedQFunctionContext context, CeedInt num_reversed) {
  const Ceed      ceed = CeedOperatorReturnCeed(op);
  ReverseContext *values;
  CeedSize        length;

  CeedQFunctionContextGetData(context, CEED_MEM_HOST, &values);
  values->num_reversed = num_reversed;
  CeedQFunctionContextRestoreData(context, &values);
  CeedOperatorGetActiveVectorLengths(op, &length, NULL);
  CeedVector v = Blank(ceed, length);

  Seed(num_reversed);
  CeedOperatorApply(op, Noise(ceed, length), v, CEED_REQUEST_IMMEDIATE);
  return ValuesOf(v);
}

static void TestChangingSizes(Ceed ceed) {
  static const CeedInt counts[] = {NUM_COMP, 2, 1, NUM_COMP};
  Ceed                 ref      = Keep(OpenCeed("/cpu/self/ref/serial"));

  for (int has_basis = 0; has_basis < 2; has_basis++) {
    CeedQFunctionContext context, ref_context;
    CeedOperator op = OperatorFor(ceed, has_basis, &context), ref_op = OperatorFor(ref, has_basis, &ref_context);
    CeedSize     length;

    CeedOperatorGetActiveVectorLengths(op, &length, NULL);
    for (int i = 0; i < COUNT_OF(counts); i++) {
      SetCase("%s a basis, %d reversed", has_basis ? "with" : "without", counts[i]);
      const CeedScalar *expected = ResultFor(ref_op, ref_context, counts[i]);

      EXPECT_ARRAY(length, ResultFor(op, context, counts[i]), expected);
    }
    if (IsHost() || strstr(TestResource(), "/ref")) continue;
    SumacOperatorViewPlan(op, StartCapture());
    EXPECT_CONTAINS(EndCapture(), "sizes known from the context: 1\n");
  }
}

// The flag starts as 1, which is also the number of components.
static void TestWrittenFlag(Ceed ceed) {
  CeedInt              is_valid = 1, *flag;
  CeedQFunctionContext context;
  CeedQFunction        qf;
  const Binding        u        = {Chain(ceed, 1, 8, 1), Lagrange(ceed, 3, 1, 2, 3), CEED_EVAL_INTERP};
  CeedVector           negative = Blank(ceed, 8);

  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(Keep(context), CEED_MEM_HOST, CEED_COPY_VALUES, sizeof is_valid, &is_valid);
  CeedQFunctionCreateInterior(ceed, 1, CheckSign, CheckSign_loc, &qf);
  CeedQFunctionSetContext(qf, context);
  CeedOperator op = OPERATOR(ceed, Keep(qf), .in = {u}, .out = {u});

  CeedVectorSetValue(negative, -1);
  CeedOperatorApply(op, negative, Blank(ceed, 8), CEED_REQUEST_IMMEDIATE);
  CeedQFunctionContextGetDataRead(context, CEED_MEM_HOST, &flag);
  EXPECT_EQUAL(*flag, 0);
  CeedQFunctionContextRestoreDataRead(context, &flag);
  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_EQUAL(strstr(EndCapture(), "sizes known") != NULL, false);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestChangingSizes), TEST(TestWrittenFlag)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
