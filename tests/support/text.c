#include "support/text.h"

#include "support/small_operator.h"

CeedQFunction FromText(Ceed ceed, const char *source) {
  CeedQFunction qf;

  SumacQFunctionCreateFromSource(ceed, source, "F", &qf);
  return Keep(qf);
}

CeedQFunction FromFile(Ceed ceed, const char *source, CeedQFunctionUser pointer) {
  CeedQFunction qf;

  WriteFile("a \"b\" $c/f.h", source);
  CeedQFunctionCreateInterior(ceed, 1, pointer, TemporaryPath("a \"b\" $c/f.h:F"), &qf);
  return Keep(qf);
}

void SetContextData(CeedQFunction qf, void *data, size_t size) {
  CeedQFunctionContext ctx;

  CeedQFunctionContextCreate(CeedQFunctionReturnCeed(qf), &ctx);
  CeedQFunctionContextSetData(Keep(ctx), CEED_MEM_HOST, CEED_USE_POINTER, size, data);
  CeedQFunctionSetContext(qf, ctx);
}

CeedOperator OperatorOn(CeedQFunction qf) {
  Ceed                ceed = CeedQFunctionReturnCeed(qf);
  CeedElemRestriction rstr = Separate(ceed, NUM_TEXT_POINTS, 1, 1);

  return OPERATOR(ceed, qf, .in = {{rstr}}, .out = {{rstr}});
}

static CeedScalar *Line(CeedScalar slope) {
  CeedScalar *values = Scratch(NUM_TEXT_POINTS, sizeof *values);

  for (int i = 0; i < NUM_TEXT_POINTS; i++) values[i] = slope * (CeedScalar)(i + 1);
  return values;
}

int ApplyToRamp(CeedOperator op, CeedVector *result) {
  Ceed ceed = CeedOperatorReturnCeed(op);

  *result = Blank(ceed, NUM_TEXT_POINTS);
  return CeedOperatorApply(op, Keep(VectorOf(ceed, NUM_TEXT_POINTS, Line(1))), *result, CEED_REQUEST_IMMEDIATE);
}

void ExpectLine(CeedOperator op, CeedScalar slope) {
  CeedVector result;

  ApplyToRamp(op, &result);
  EXPECT_VECTOR(result, Line(slope));
}

const char *PlanViewOf(CeedOperator op) {
  SumacOperatorViewPlan(op, StartCapture());
  return EndCapture();
}
