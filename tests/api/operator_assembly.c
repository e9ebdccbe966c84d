// The assembled QFunction and its cache, diagonals, point blocks and triples.
#include <stdlib.h>

#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE
#define INTERP CEED_EVAL_INTERP
#define GRAD CEED_EVAL_GRAD

static void TestLayoutOfTheAssembledQFunction(Ceed ceed) {
  CeedVector          passive = VECTOR(ceed, 7), jacobian;
  CeedElemRestriction layout;
  CeedOperator        op = OPERATOR(ceed, .in = {{Separate(ceed, 1, 1, 2)}},
                                    .out = {{Separate(ceed, 1, 1, 1), .vec = passive}, {Separate(ceed, 1, 1, 3)}});

  CeedOperatorLinearAssembleQFunction(op, &jacobian, &layout, NOW);
  Keep(layout);
  EXPECT_VECTOR(passive, SCALARS(7));
  const CeedScalar *A = AppliedMatrix(op);

  EXPECT_VECTOR(Keep(jacobian), SCALARS(A[0], A[2], A[4], A[1], A[3], A[5]));
}

static void TestAssembledQFunctionAtPoints(Ceed ceed) {
  CeedElemRestriction points = Scattered(ceed, 2, INTS(2, 1), 1), pairs = Scattered(ceed, 2, INTS(2, 1), 2), layout;
  const Binding       u = {Chain(ceed, 2, 2, 2), Lagrange(ceed, 1, 2, 2, 2), INTERP, NULL};
  CeedVector          x = Noise(ceed, 3), jacobian;
  CeedOperator op = OPERATOR(ceed, Gallery(ceed, "Scale"), .in = {u, {pairs, .vec = VECTOR(ceed, 1, 2, 3, 4, 5, 6)}},
                             .out = {u}, points, x);

  CeedOperatorLinearAssembleQFunction(op, &jacobian, &layout, NOW);
  Keep(layout);
  EXPECT_VECTOR(Keep(jacobian), SCALARS(1, 0, 0, 2, 3, 0, 0, 4, 5, 0, 0, 6));
  ExpectExactPointBlocks(op);

  op = OPERATOR(ceed, .in = {{points}}, .out = {{points}}, points, x);
  EXPECT_ERROR(CeedOperatorLinearAssembleQFunction(op, &jacobian, &layout, NOW), CEED_ERROR_BACKEND, "at points");
  EXPECT_ERROR(CeedOperatorLinearAssemble(op, x), CEED_ERROR_UNSUPPORTED, "at points");
  ExpectExactDiagonal(op);
}

static void TestIdentityAssembles(Ceed ceed) {
  CeedElemRestriction rstr = Separate(ceed, 2, 1, 2);
  CeedQFunction       qf;
  CeedOperator        op;

  CeedQFunctionCreateIdentity(ceed, 2, CEED_EVAL_NONE, CEED_EVAL_NONE, &qf);
  CeedOperatorCreate(ceed, Keep(qf), NULL, NULL, &op);
  CeedOperatorSetField(Keep(op), "input", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "output", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetQFunctionAssemblyReuse(op, true);
  EXPECT_ARRAY(16, AssembledMatrix(op), SCALARS(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1));
}

static CeedScalar DiagonalOf(CeedOperator op) {
  CeedVector diagonal = Blank(CeedOperatorReturnCeed(op), 1);

  CeedOperatorLinearAssembleDiagonal(op, diagonal, NOW);
  return *ValuesOf(diagonal);
}

static void TestCache(Ceed ceed) {
  CeedVector          scale = VECTOR(ceed, 1), cached = NULL, again = NULL, fresh;
  CeedOperator        op = Pointwise(ceed, scale, NULL, NULL), sum = SUM(ceed, SUM(ceed, op));
  CeedElemRestriction layout = (CeedElemRestriction)&layout, other;

  CeedOperatorLinearAssembleQFunctionBuildOrUpdate(op, &cached, &layout, NOW);
  CeedVectorSetValue(scale, 2);
  EXPECT_CLOSE(DiagonalOf(sum), 2);
  EXPECT_VECTOR(Keep(cached), SCALARS(2));

  CeedVectorSetValue(scale, 3);
  CeedOperatorSetQFunctionAssemblyReuse(sum, true);
  EXPECT_CLOSE(DiagonalOf(sum), 3);
  CeedVectorSetValue(scale, 4);
  EXPECT_CLOSE(DiagonalOf(sum), 3);
  EXPECT_CLOSE(*AppliedMatrix(op), 4);
  CeedOperatorLinearAssembleQFunction(op, &fresh, &other, NOW);
  EXPECT_VECTOR(Keep(fresh), SCALARS(4));
  EXPECT_VECTOR(cached, SCALARS(3));
  CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(sum, true);
  again = Blank(ceed, 1);
  CeedVectorReference(again);
  CeedOperatorLinearAssembleQFunctionBuildOrUpdate(op, &again, &other, NOW);
  EXPECT(Keep(again) == cached && Keep(other) == Keep(layout));
  EXPECT_VECTOR(cached, SCALARS(4));

  CeedOperatorAssemblyDataStrip(sum);
  for (int value = 5; value <= 6; value++) {
    CeedVectorSetValue(scale, value);
    EXPECT_CLOSE(DiagonalOf(sum), value);
  }
  EXPECT_VECTOR(cached, SCALARS(4));
}

static void TestRefusedAssembly(Ceed ceed) {
  CeedVector          scale = VECTOR(ceed, 2, 3), result = VECTOR(ceed, 5, 5), too_short = Blank(ceed, 1), vec;
  CeedOperator        op = Pointwise(ceed, scale, NULL, NULL), sink = Pointwise(ceed, scale, NULL, result);
  CeedElemRestriction rstr;

  EXPECT_ERROR(CeedOperatorLinearAssembleQFunction(SUM(ceed, op), &vec, &rstr, NOW), CEED_ERROR_UNSUPPORTED,
               "composite");
  EXPECT_ERROR(CeedOperatorLinearAssembleQFunction(sink, &vec, &rstr, NOW), CEED_ERROR_BACKEND, "no active output");
  EXPECT_ERROR(CeedOperatorLinearAssembleDiagonal(sink, result, NOW), CEED_ERROR_DIMENSION, "square");
  EXPECT_ERROR(CeedOperatorLinearAssembleDiagonal(op, too_short, NOW), CEED_ERROR_DIMENSION, "assembled");
  EXPECT_ERROR(CeedOperatorLinearAssemblePointBlockDiagonal(op, too_short, NOW), CEED_ERROR_DIMENSION, "assembled");
  EXPECT_ERROR(CeedOperatorLinearAssemble(op, too_short), CEED_ERROR_DIMENSION, "values");
  EXPECT_ERROR(CeedOperatorLinearAssembleDiagonal(op, scale, NOW), CEED_ERROR_INCOMPATIBLE, "must differ");
  EXPECT_ERROR(
      CeedOperatorLinearAssembleDiagonal(SUM(ceed, op, Pointwise(ceed, Blank(ceed, 2), NULL, NULL)), result, NOW),
      CEED_ERROR_BACKEND, "valid data");
  EXPECT_VECTOR(result, SCALARS(5, 5));
  EXPECT_VECTOR(scale, SCALARS(2, 3));
}

static CeedOperator Coupled(Ceed ceed, CeedElemRestriction rstr) {
  return OPERATOR(ceed, .in = {{rstr}}, .out = {{rstr}});
}

static void TestRefusedPointBlocks(Ceed ceed) {
  CeedElemRestriction interlaced = Listed(ceed, 2, 1, 2, 1, 4, INTS(0, 2));
  CeedOperator        op         = Coupled(ceed, interlaced);
  const struct {
    CeedOperator op;
    int          code;
    const char  *message;
  } cases[] = {
      {SUM(ceed, op, Coupled(ceed, Listed(ceed, 2, 1, 2, 2, 4, INTS(0, 1)))), CEED_ERROR_DIMENSION, "strides 1 and 2"},
      {SUM(ceed, op, Coupled(ceed, Separate(ceed, 4, 1, 1))), CEED_ERROR_INCOMPATIBLE, "2 and 1 components"},
      {Coupled(ceed, Listed(ceed, 2, 1, 2, 2, 8, INTS(0, 5))), CEED_ERROR_DIMENSION, "past all 16 entries"},
  };
  CeedSize count;
  CeedInt *rows, *cols;

  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(cases[i].op, &count, &rows, &cols), cases[i].code,
                 cases[i].message);
    EXPECT_ERROR(CeedOperatorLinearAssemblePointBlockDiagonal(cases[i].op, Blank(ceed, 16), NOW), cases[i].code,
                 cases[i].message);
  }
  op = OPERATOR(ceed, .in = {{interlaced}, {Listed(ceed, 2, 1, 2, 1, 4, INTS(2, 0))}}, .out = {{interlaced}});
  EXPECT_ERROR(CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(op, &count, &rows, &cols), CEED_ERROR_MINOR,
               "different restrictions");
}

// Frees `actual`.
static void ExpectIndices(CeedSize count, CeedInt *actual, const CeedInt *expected) {
  for (CeedSize k = 0; k < count; k++) EXPECT_EQUAL(actual[k], expected[k]);
  free(actual);
}

static void TestOrderOfEntries(Ceed ceed) {
  CeedOperator op = Coupled(ceed, Listed(ceed, 1, 2, 2, 3, 6, INTS(0, 1)));
  CeedSize     count;
  CeedInt     *rows, *cols;

  CeedOperatorLinearAssembleSymbolic(op, &count, &rows, &cols);
  EXPECT_EQUAL(count, 16);
  ExpectIndices(16, rows, INTS(0, 0, 1, 1, 3, 3, 4, 4, 0, 0, 1, 1, 3, 3, 4, 4));
  ExpectIndices(16, cols, INTS(0, 1, 0, 1, 0, 1, 0, 1, 3, 4, 3, 4, 3, 4, 3, 4));
  CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(op, &count, &rows, &cols);
  EXPECT_EQUAL(count, 12);
  ExpectIndices(12, rows, INTS(0, 0, 3, 3, 1, 1, 4, 4, 0, 0, 0, 0));
  ExpectIndices(12, cols, INTS(0, 3, 0, 3, 1, 4, 1, 4, 0, 0, 0, 0));
}

static void TestNoEntries(Ceed ceed) {
  CeedVector   scale = VECTOR(ceed, 2, 3), values = VECTOR(ceed, 5, 5, 5);
  CeedOperator sink = Pointwise(ceed, scale, NULL, Blank(ceed, 2));
  CeedSize     count;
  CeedInt     *rows, *cols;

  CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(SumOf(ceed, 0, NULL), &count, &rows, &cols);
  EXPECT_EQUAL(count, 0);
  free(rows);
  free(cols);
  EXPECT(!CeedOperatorLinearAssembleGetNumEntries(sink, &count) && !count);
  CeedOperatorLinearAssemble(SUM(ceed, sink, Pointwise(ceed, scale, NULL, NULL)), values);
  EXPECT_VECTOR(values, SCALARS(2, 3, 0));
}

static CeedOperator Strided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedSize l_size, const CeedInt *strides) {
  CeedElemRestriction rstr;

  CeedElemRestrictionCreateStrided(ceed, num_elem, elem_size, 1, l_size, strides, &rstr);
  return Coupled(ceed, Keep(rstr));
}

static void TestLargeCountsAndIndices(Ceed ceed) {
  const CeedInt beyond_float = (1 << 24) + 1;
  CeedSize      count;
  CeedInt      *rows, *cols;

  CeedOperatorLinearAssembleGetNumEntries(Strided(ceed, 5000, 1000, 5000000, CEED_STRIDES_BACKEND), &count);
  EXPECT_EQUAL(count, 5000000000);
  CeedOperatorLinearAssembleSymbolic(Strided(ceed, 2, 1, beyond_float + 1, INTS(1, 1, beyond_float)), &count, &rows,
                                     &cols);
  ExpectIndices(2, rows, INTS(0, beyond_float));
  ExpectIndices(2, cols, INTS(0, beyond_float));
  EXPECT_ERROR(
      CeedOperatorLinearAssembleSymbolic(Strided(ceed, 3, 1, 3000000000, INTS(1, 1, 1 << 30)), &count, &rows, &cols),
      CEED_ERROR_DIMENSION, "CeedInt");
}

static void TestUnusualGroups(Ceed ceed) {
  CeedElemRestriction nodes    = Chain(ceed, 2, 4, 1),
                      reversed = Listed(ceed, 2, 4, 1, 1, 7, INTS(6, 5, 4, 3, 3, 2, 1, 0));
  CeedElemRestriction twin     = Chain(ceed, 2, 4, 1);
  CeedBasis           basis    = Lagrange(ceed, 2, 1, 2, 2);
  const struct {
    const char  *why;
    CeedOperator op;
  } cases[] = {
      {"equal bases and restrictions under other handles",
       OPERATOR(ceed, .in = {{nodes, basis, INTERP}}, .out = {{twin, Lagrange(ceed, 2, 1, 2, 2), INTERP}})},
      {"one basis on two restrictions, and one mode twice",
       OPERATOR(ceed, .in = {{nodes, basis, GRAD}, {nodes, basis, GRAD}, {reversed, basis, INTERP}},
                .out = {{nodes, basis, GRAD}, {reversed}})},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    SetCase("%s", cases[i].why);
    ExpectExactDiagonal(cases[i].op);
    ExpectExactMatrix(cases[i].op);
  }
}

static void TestUnusualPointBlocks(Ceed ceed) {
  CeedOperator        strided = Coupled(ceed, Separate(ceed, 2, 2, 2));
  CeedElemRestriction rstr;

  ExpectExactPointBlocks(strided);
  ExpectExactMatrix(strided);
  CeedElemRestrictionCreateCurlOriented(ceed, 1, 2, 2, 2, 4, CEED_MEM_HOST, CEED_COPY_VALUES, INTS(0, 1),
                                        (const CeedInt8[]){0, 1, -2, 1, 1, 0}, &rstr);
  ExpectExactPointBlocks(Coupled(ceed, Keep(rstr)));
}

static void TestRectangularAtPoints(Ceed ceed) {
  ExpectExactMatrix(OPERATOR(ceed, .in = {{Chain(ceed, 2, 3, 1), Lagrange(ceed, 1, 1, 3, 3), GRAD}},
                             .out = {{Chain(ceed, 2, 2, 2), Lagrange(ceed, 1, 2, 2, 2), INTERP}},
                             Scattered(ceed, 2, INTS(2, 1), 1), Noise(ceed, 3)));
}

static void TestAssemblyData(Ceed ceed) {
  CeedElemRestriction      nodes = Chain(ceed, 1, 2, 1);
  CeedBasis                basis, *in_bases, *out_bases;
  const CeedScalar       **in_matrices, **out_matrices;
  CeedInt                  num_in, num_out;
  CeedOperatorAssemblyData data;

  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_LINE, 1, 2, 2, SCALARS(1, 2, 3, 4), SCALARS(5, 6, 7, 8), NULL, NULL, &basis);
  CeedOperator op =
      OPERATOR(ceed, .in = {{nodes, Keep(basis), GRAD}, {nodes}, {nodes, basis, INTERP}}, .out = {{nodes}});

  CeedOperatorGetOperatorAssemblyData(op, &data);
  CeedOperatorAssemblyDataGetBases(data, &num_in, &in_bases, &in_matrices, &num_out, &out_bases, &out_matrices);
  EXPECT(num_in == 2 && in_bases[0] == basis && in_bases[1] == CEED_BASIS_NONE);
  EXPECT(num_out == 1 && out_bases[0] == CEED_BASIS_NONE);
  EXPECT_ARRAY(8, in_matrices[0], SCALARS(5, 6, 1, 2, 7, 8, 3, 4));
  EXPECT_ARRAY(4, out_matrices[0], SCALARS(1, 0, 0, 1));
  EXPECT_ERROR(CeedOperatorGetOperatorAssemblyData(SUM(ceed, op), &data), CEED_ERROR_INCOMPATIBLE, "composite");
}

int main(int argc, char **argv) {
  static const Test tests[] = {
      TEST(TestLayoutOfTheAssembledQFunction),
      TEST(TestAssembledQFunctionAtPoints),
      TEST(TestIdentityAssembles),
      TEST(TestCache),
      TEST(TestRefusedAssembly),
      TEST(TestRefusedPointBlocks),
      TEST(TestOrderOfEntries),
      TEST(TestNoEntries),
      TEST(TestLargeCountsAndIndices),
      TEST(TestUnusualGroups),
      TEST(TestUnusualPointBlocks),
      TEST(TestRectangularAtPoints),
      TEST(TestAssemblyData),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
