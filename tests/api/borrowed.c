// Borrowed arrays: vectors that overlap act as one vector would, and a restriction keeps the values that it was given.
#include <string.h>

#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE

enum { N = 6 };

// Two vectors of N entries in the array of `whole`, the second `shift` entries further on.
typedef struct {
  CeedMemType side;
  CeedInt     shift;
  CeedVector  whole, a, b;
  CeedScalar *before;  // The values of `whole`.
} Pair;

static Pair PairOf(Ceed ceed, CeedMemType side, CeedInt shift) {
  Pair        pair = {side, shift, Noise(ceed, N + shift), Blank(ceed, N), Blank(ceed, N)};
  CeedScalar *array;

  SetCase("%s, shift %d", CeedMemTypes[side], shift);
  pair.before = ValuesOf(pair.whole);
  CeedVectorGetArray(pair.whole, side, &array);
  CeedVectorSetArray(pair.a, side, CEED_USE_POINTER, array);
  CeedVectorSetArray(pair.b, side, CEED_USE_POINTER, array + shift);
  CeedVectorRestoreArray(pair.whole, &array);
  return pair;
}

static void ForEachPair(Ceed ceed, void (*check)(Ceed ceed, Pair pair)) {
  CeedMemType preferred;

  CeedGetPreferredMemType(ceed, &preferred);
  for (CeedInt shift = 0; shift < N; shift += N - 1) {
    check(ceed, PairOf(ceed, CEED_MEM_HOST, shift));
    if (preferred == CEED_MEM_DEVICE) check(ceed, PairOf(ceed, CEED_MEM_DEVICE, shift));
  }
}

static void CheckRefusals(Ceed ceed, Pair pair) {
  CeedVector    a = pair.a, b = pair.b;
  CeedQFunction qf;

  CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_NONE, CEED_EVAL_NONE, &qf);
  EXPECT_ERROR(CeedQFunctionApply(Keep(qf), N, &a, &b), CEED_ERROR_ACCESS, "overlaps");
  EXPECT_ERROR(CeedBasisApply(Lagrange(ceed, 1, 1, N, N), 1, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, a, b),
               CEED_ERROR_ACCESS, "overlaps");
  EXPECT_ERROR(CeedElemRestrictionApply(Separate(ceed, N, 1, 1), CEED_NOTRANSPOSE, a, b, NOW), CEED_ERROR_INCOMPATIBLE,
               "overlap");
  EXPECT_ERROR(CeedVectorAXPY(a, 2, b), CEED_ERROR_UNSUPPORTED, "overlap");
  CeedOperator op = Pointwise(ceed, a, NULL, NULL);

  EXPECT_ERROR(CeedOperatorApply(op, a, b, NOW), CEED_ERROR_INCOMPATIBLE, "overlap");
  EXPECT_ERROR(CeedOperatorApply(op, pair.whole, b, NOW), CEED_ERROR_INCOMPATIBLE, "overlap");
  EXPECT_ERROR(CeedOperatorLinearAssembleDiagonal(op, b, NOW), CEED_ERROR_INCOMPATIBLE, "overlaps");
  EXPECT_VECTOR(pair.whole, pair.before);
}

static void TestRefusals(Ceed ceed) { ForEachPair(ceed, CheckRefusals); }

static void TestAdjacentVectorsAreApart(Ceed ceed) {
  const Pair pair = PairOf(ceed, CEED_MEM_HOST, N);

  CeedOperatorApply(Pointwise(ceed, Filled(ceed, N, 1), NULL, NULL), pair.a, pair.b, NOW);
  EXPECT_VECTOR(pair.b, pair.before);
}

// b = keep b + factor a, on the expected values, with a as it was before.
static void ModelUpdate(Pair pair, CeedScalar keep, CeedScalar factor) {
  CeedScalar a[N], *b = pair.before + pair.shift;

  memcpy(a, pair.before, sizeof a);
  for (int i = 0; i < N; i++) b[i] = keep * b[i] + factor * a[i];
}

static void CheckActiveInput(Ceed ceed, Pair pair) {
  CeedOperator term = Pointwise(ceed, Filled(ceed, N, 2), NULL, NULL), op = SUM(ceed, term, term);

  for (int round = 0; round < 2; round++) {
    CeedOperatorApplyAdd(op, pair.a, pair.b, NOW);
    ModelUpdate(pair, 1, 4);
  }
  EXPECT_VECTOR(pair.b, pair.before + pair.shift);
}

// Each term reads a passive input as it was when the term started.
static void CheckPassiveVectors(Ceed ceed, Pair pair) {
  CeedOperator term = Pointwise(ceed, Filled(ceed, N, 2), pair.a, pair.b), op = SUM(ceed, term, term);

  CeedOperatorApplyAdd(op, NULL, NULL, NOW);
  for (int round = 0; round < 2; round++) ModelUpdate(pair, 1, 2);
  EXPECT_VECTOR(pair.b, pair.before + pair.shift);
  CeedOperatorApply(op, NULL, NULL, NOW);
  ModelUpdate(pair, 0, 0);
  for (int round = 0; round < 2; round++) ModelUpdate(pair, 1, 2);
  EXPECT_VECTOR(pair.b, pair.before + pair.shift);
}

static void CheckOutputsAdd(Ceed ceed, Pair pair) {
  CeedVector  ones     = Filled(ceed, N, 1);
  CeedScalar *expected = Scratch(N + pair.shift, sizeof *expected);

  CeedOperatorApply(SUM(ceed, Pointwise(ceed, ones, NULL, pair.a), Pointwise(ceed, Filled(ceed, N, 2), NULL, NULL)),
                    ones, pair.b, NOW);
  for (int i = 0; i < N; i++) expected[i] += 1, expected[pair.shift + i] += 2;
  EXPECT_VECTOR(pair.a, expected);
  EXPECT_VECTOR(pair.b, expected + pair.shift);
}

static void TestOperators(Ceed ceed) {
  ForEachPair(ceed, CheckActiveInput);
  ForEachPair(ceed, CheckPassiveVectors);
  ForEachPair(ceed, CheckOutputsAdd);
}

static void CheckArithmetic(Ceed ceed, Pair pair) {
  CeedVectorPointwiseMult(pair.b, pair.a, Filled(ceed, N, 3));
  ModelUpdate(pair, 0, 3);
  CeedVectorCopy(pair.a, pair.b);
  ModelUpdate(pair, 0, 1);
  EXPECT_VECTOR(pair.b, pair.before + pair.shift);
}

static void TestArithmetic(Ceed ceed) {
  ForEachPair(ceed, CheckArithmetic);
  CheckArithmetic(ceed, PairOf(ceed, CEED_MEM_HOST, 1));
}

static CeedOperator Identity(Ceed ceed, CeedElemRestriction in, CeedElemRestriction out) {
  CeedQFunction qf;
  CeedOperator  op;

  CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_NONE, CEED_EVAL_NONE, &qf);
  CeedOperatorCreate(ceed, Keep(qf), NULL, NULL, &op);
  CeedOperatorSetField(op, "input", in, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "output", out, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  return Keep(op);
}

// The number of elements leaves the CPU's last batch partly filled.
static void TestRewrittenOffsets(Ceed ceed) {
  enum { NUM_ELEM = 301, SIZE = 2 * NUM_ELEM, LENGTH = 2 * SIZE };
  CeedInt            *offsets  = Scratch(SIZE, sizeof *offsets);
  bool               *orients  = Scratch(SIZE, sizeof *orients);
  CeedScalar         *expected = Scratch(LENGTH, sizeof *expected), *values = RandomArray(SIZE);
  CeedVector          u = Keep(VectorOf(ceed, SIZE, values)), v = Blank(ceed, LENGTH);
  CeedElemRestriction rstr, plain                               = Separate(ceed, NUM_ELEM, 2, 1);
  const CeedInt      *lent;

  for (int i = 0; i < SIZE; i++) {
    offsets[i] = RandomBelow(SIZE);
    orients[i] = RandomBelow(2);
    expected[offsets[i]] += orients[i] ? -values[i] : values[i];
  }
  CeedElemRestrictionCreateOriented(ceed, NUM_ELEM, 2, 1, 1, LENGTH, CEED_MEM_HOST, CEED_USE_POINTER, offsets, orients,
                                    &rstr);
  CeedOperator op = Identity(ceed, plain, Keep(rstr));

  CeedOperatorApply(op, u, v, NOW);
  for (int i = 0; i < SIZE; i++) offsets[i] += SIZE, orients[i] = !orients[i];
  CeedOperatorApply(op, u, v, NOW);
  EXPECT_VECTOR(v, expected);
  CeedOperatorApply(Identity(ceed, plain, rstr), u, v, NOW);
  EXPECT_VECTOR(v, expected);
  CeedVectorSetValue(v, 0);
  CeedElemRestrictionApply(rstr, CEED_TRANSPOSE, u, v, NOW);
  EXPECT_VECTOR(v, expected);
  CeedElemRestrictionGetOffsets(rstr, CEED_MEM_HOST, &lent);
  EXPECT_EQUAL(lent[0], offsets[0] - SIZE);
  CeedElemRestrictionRestoreOffsets(rstr, &lent);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestRefusals), TEST(TestAdjacentVectorsAreApart), TEST(TestOperators),
                        TEST(TestArithmetic), TEST(TestRewrittenOffsets)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
