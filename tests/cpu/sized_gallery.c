// The backend skips zeroing the output of a gallery function only while its context says that it writes every row.
#include "support/test.h"

static void TestContextShrinks(Ceed ceed) {
  enum { NUM_ELEM = 40, SIZE = 2, LENGTH = NUM_ELEM * SIZE };
  const CeedInt         strides[] = {SIZE, 1, SIZE};
  CeedVector            u = Keep(RandomVector(ceed, LENGTH)), v = Keep(RandomVector(ceed, LENGTH));
  CeedScalar           *expected = ValuesOf(u);
  CeedElemRestriction   rstr;
  CeedQFunction         qf;
  CeedOperator          op;
  CeedContextFieldLabel label;

  CeedElemRestrictionCreateStrided(ceed, NUM_ELEM, 1, SIZE, LENGTH, strides, &rstr);
  CeedQFunctionCreateIdentity(ceed, SIZE, CEED_EVAL_NONE, CEED_EVAL_NONE, &qf);
  CeedOperatorCreate(ceed, Keep(qf), NULL, NULL, &op);
  CeedOperatorSetField(Keep(op), "input", Keep(rstr), CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "output", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, expected);
  CeedOperatorGetContextFieldLabel(op, "size", &label);
  CeedOperatorSetContextInt32(op, label, &(int32_t){1});
  for (int i = 1; i < LENGTH; i += SIZE) expected[i] = 0;
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, expected);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestContextShrinks)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
