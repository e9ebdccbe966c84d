// Operators on which shortcuts go wrong.
#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE

// One linear element with three Gauss points and unit data. Its matrix is [1.05 0.45; 0.45 1.05].
static CeedOperator UnitMass(Ceed ceed, CeedElemRestriction rstr) {
  const Binding u = {rstr, Lagrange(ceed, 1, 1, 2, 3), CEED_EVAL_INTERP, NULL};

  return OPERATOR(ceed, Gallery(ceed, "Scale"), .in = {u, {Separate(ceed, 1, 3, 1), .vec = Filled(ceed, 3, 1)}},
                  .out = {u});
}

static void TestDiagonalWithCurlOrientation(Ceed ceed) {
  CeedElemRestriction rstr;

  CeedElemRestrictionCreateCurlOriented(ceed, 1, 2, 1, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, INTS(0, 1),
                                        (const CeedInt8[]){0, 1, 0, 1, 1, 0}, &rstr);
  CeedOperator op = UnitMass(ceed, Keep(rstr));

  EXPECT_ARRAY(4, AppliedMatrix(op), SCALARS(3, 1.5, 1.5, 1.05));
  ExpectExactDiagonal(op);
}

static void TestDiagonalWithRepeatedNode(Ceed ceed) {
  CeedOperator op = UnitMass(ceed, Listed(ceed, 1, 2, 1, 1, 1, INTS(0, 0)));

  EXPECT_CLOSE(*AppliedMatrix(op), 3);
  ExpectExactDiagonal(op);
}

static void TestCollocatedOutputsAdd(Ceed ceed) {
  CeedElemRestriction nodes = Chain(ceed, 1, 2, 1), data = Separate(ceed, 1, 2, 1);
  CeedVector          u = VECTOR(ceed, 1, 10), both = Blank(ceed, 2), first = Blank(ceed, 2), second = Blank(ceed, 2);
  CeedBasis           basis;

  CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, CEED_GAUSS_LOBATTO, &basis);
  Keep(basis);
  CeedOperatorApply(
      OPERATOR(ceed, .in = {{data}}, .out = {{nodes, basis, CEED_EVAL_INTERP}, {nodes, basis, CEED_EVAL_GRAD}}), u,
      both, NOW);
  CeedOperatorApply(OPERATOR(ceed, .in = {{data}}, .out = {{data, .vec = first}, {data, .vec = second}}), u, NULL, NOW);
  const CeedScalar *values = ValuesOf(first), *slopes = ValuesOf(second), mean_slope = (slopes[0] + slopes[1]) / 2;

  EXPECT_VECTOR(both, SCALARS(values[0] - mean_slope, values[1] + mean_slope));
}

static void TestOnlyPassiveOutputsTwice(Ceed ceed) {
  CeedVector   y  = Blank(ceed, 2);
  CeedOperator op = Pointwise(ceed, VECTOR(ceed, 2, 3), NULL, y);

  for (int round = 0; round < 2; round++) {
    CeedOperatorApply(op, VECTOR(ceed, 1, 10), CEED_VECTOR_NONE, NOW);
    EXPECT_VECTOR(y, SCALARS(2, 30));
  }
}

static void TestTermWithNoElements(Ceed ceed) {
  CeedElemRestriction none = Listed(ceed, 0, 2, 1, 1, 2, INTS(0));
  CeedOperator        idle = OPERATOR(ceed, .in = {{none}}, .out = {{none}});
  CeedOperator        op   = SUM(ceed, idle, UnitMass(ceed, Chain(ceed, 1, 2, 1)), idle);

  EXPECT_ARRAY(4, AppliedMatrix(op), SCALARS(1.05, 0.45, 0.45, 1.05));
  ExpectExactDiagonal(op);
  ExpectExactMatrix(op);
  ExpectExactDiagonal(idle);
}

static void TestElementWithNoPoints(Ceed ceed) {
  CeedElemRestriction points = Scattered(ceed, 3, INTS(2, 0, 1), 1);
  const Binding       u      = {Chain(ceed, 3, 2, 1), Lagrange(ceed, 1, 1, 2, 3), CEED_EVAL_INTERP, NULL};
  CeedOperator        op = OPERATOR(ceed, Gallery(ceed, "Scale"), .in = {u, {points, .vec = VECTOR(ceed, 16, 4, 2)}},
                                    .out = {u}, points, VECTOR(ceed, 0.5, 0, -1));

  EXPECT_ARRAY(16, AppliedMatrix(op), SCALARS(3, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 3, 0, 0, 3, 9));
  ExpectExactDiagonal(op);
  ExpectExactMatrix(op);
}

static void TestFortyTerms(Ceed ceed) {
  CeedOperator terms[40];

  for (int i = 0; i < 40; i++) terms[i] = LineMass(ceed, 1, 2, 3, Filled(ceed, 3, i + 1));
  CeedOperator op = SumOf(ceed, 40, terms);

  EXPECT_ARRAY(4, AppliedMatrix(op), SCALARS(861, 369, 369, 861));
  ExpectExactDiagonal(op);
  ExpectExactMatrix(op);
}

// The QFunction sees one field of 20 components as it sees 20 fields of one.
static void TestTwentyInputs(Ceed ceed) {
  CeedElemRestriction single = Separate(ceed, 1, 2, 1);
  const CeedScalar   *values = RandomArray(40);
  Sketch              sketch = {.out = {{single}}};
  CeedVector          v = Blank(ceed, 2), expected = Blank(ceed, 2);

  for (int i = 0; i < 20; i++) sketch.in[i] = (Binding){single, .vec = Keep(VectorOf(ceed, 2, &values[2 * i]))};
  CeedOperatorApply(OperatorOf(ceed, &sketch), NULL, v, NOW);
  CeedOperatorApply(
      OPERATOR(ceed, .in = {{Separate(ceed, 1, 2, 20), .vec = Keep(VectorOf(ceed, 40, values))}}, .out = {{single}}),
      NULL, expected, NOW);
  EXPECT_VECTOR(v, ValuesOf(expected));
}

int main(int argc, char **argv) {
  static const Test tests[] = {
      TEST(TestDiagonalWithCurlOrientation),
      TEST(TestDiagonalWithRepeatedNode),
      TEST(TestCollocatedOutputsAdd),
      TEST(TestOnlyPassiveOutputsTwice),
      TEST(TestTermWithNoElements),
      TEST(TestElementWithNoPoints),
      TEST(TestFortyTerms),
      TEST(TestTwentyInputs),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
