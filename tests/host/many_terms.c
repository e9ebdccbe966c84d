// Composites of many terms, flat, nested and shared. Work that grows faster than their size makes these tests time out.
#include "support/test.h"

typedef struct {
  CeedElemRestriction rstr;
  CeedQFunction       qf;
  CeedVector          in, out;
} Parts;

static Parts CreateParts(Ceed ceed, CeedInt length) {
  Parts parts;

  CeedElemRestrictionCreateStrided(ceed, 1, 1, 1, length, (CeedInt[]){1, 1, 1}, &parts.rstr);
  CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_NONE, CEED_EVAL_NONE, &parts.qf);
  CeedVectorCreate(ceed, length, &parts.in);
  CeedVectorCreate(ceed, length, &parts.out);
  CeedVectorSetValue(parts.in, 1);
  return parts;
}

static void DestroyParts(Parts *parts) {
  CeedElemRestrictionDestroy(&parts->rstr);
  CeedQFunctionDestroy(&parts->qf);
  CeedVectorDestroy(&parts->in);
  CeedVectorDestroy(&parts->out);
}

static CeedOperator Identity(Ceed ceed, const Parts *parts, CeedVector out) {
  CeedOperator op;

  CeedOperatorCreate(ceed, parts->qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "input", parts->rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "output", parts->rstr, CEED_BASIS_NONE, out);
  return op;
}

// Replaces `*op` with the sum of itself and `term`.
static void Nest(Ceed ceed, CeedOperator *op, CeedOperator term) {
  CeedOperator sum;

  CeedOperatorCreateComposite(ceed, &sum);
  CeedOperatorCompositeAddSub(sum, *op);
  CeedOperatorCompositeAddSub(sum, term);
  CeedOperatorDestroy(op);
  *op = sum;
}

static void ExpectTerms(CeedOperator op, const Parts *parts, int count) {
  CeedScalar value;

  CeedOperatorApply(op, parts->in, parts->out, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(parts->out, CEED_NORM_MAX, &value);
  EXPECT_EQUAL(value, count);
}

static void TestFlatSumThatIsItselfATerm(Ceed ceed) {
  enum { NUM_TERMS = 500000 };
  Parts        parts = CreateParts(ceed, 1);
  CeedOperator leaf  = Identity(ceed, &parts, CEED_VECTOR_ACTIVE), inner, outer;

  CeedOperatorCreateComposite(ceed, &inner);
  CeedOperatorCreateComposite(ceed, &outer);
  CeedOperatorCompositeAddSub(outer, inner);
  ExpectTerms(outer, &parts, 0);
  for (int i = 0; i < NUM_TERMS; i++) CeedOperatorCompositeAddSub(inner, leaf);
  ExpectTerms(outer, &parts, NUM_TERMS);
  CeedOperatorDestroy(&leaf);
  CeedOperatorDestroy(&inner);
  CeedOperatorDestroy(&outer);
  DestroyParts(&parts);
}

static void TestDeepAndSharedNesting(Ceed ceed) {
  enum { DEPTH = 5000 };
  Parts        parts = CreateParts(ceed, 1);
  CeedOperator leaf  = Identity(ceed, &parts, CEED_VECTOR_ACTIVE), op;

  CeedOperatorCreateComposite(ceed, &op);
  for (int i = 0; i < 100; i++) Nest(ceed, &op, op);
  for (int i = 0; i < DEPTH; i++) Nest(ceed, &op, leaf);
  Nest(ceed, &op, op);
  ExpectTerms(op, &parts, 2 * DEPTH);
  CeedOperatorDestroy(&leaf);
  CeedOperatorDestroy(&op);
  DestroyParts(&parts);
}

static bool IsImmutable(CeedOperator op) {
  bool is_immutable;

  CeedOperatorIsImmutable(op, &is_immutable);
  return is_immutable;
}

static void TestNestedSumsBecomeImmutable(Ceed ceed) {
  Parts        parts = CreateParts(ceed, 1);
  CeedOperator leaf  = Identity(ceed, &parts, CEED_VECTOR_ACTIVE), levels[4];

  for (int i = 0; i < COUNT_OF(levels); i++) {
    CeedOperatorCreateComposite(ceed, &levels[i]);
    CeedOperatorCompositeAddSub(Keep(levels[i]), i ? levels[i - 1] : leaf);
  }
  for (int round = 0; round < 2; round++) {
    EXPECT(!IsImmutable(levels[0]));
    CeedOperatorCheckReady(levels[COUNT_OF(levels) - 1]);
    for (int i = 0; i < COUNT_OF(levels); i++) EXPECT(IsImmutable(levels[i]));
    CeedOperatorCompositeAddSub(levels[0], leaf);
  }
  CeedOperatorDestroy(&leaf);
  DestroyParts(&parts);
}

static void TestManySkippedTerms(Ceed ceed) {
  enum { NUM_TERMS = 500000 };
  Parts        parts   = CreateParts(ceed, 1);
  CeedOperator leaf    = Identity(ceed, &parts, CEED_VECTOR_ACTIVE), sum;
  CeedInt     *skipped = Scratch(NUM_TERMS, sizeof *skipped);

  CeedOperatorCreateComposite(ceed, &sum);
  for (int i = 0; i < NUM_TERMS; i++) {
    CeedOperatorCompositeAddSub(sum, leaf);
    skipped[i] = i / 2;
  }
  CeedOperatorCompositeGetMultiplicity(sum, NUM_TERMS, skipped, parts.out);
  EXPECT_VECTOR(parts.out, &(CeedScalar){0.5 * NUM_TERMS});
  CeedOperatorDestroy(&leaf);
  CeedOperatorDestroy(&sum);
  DestroyParts(&parts);
}

static void TestEachPassiveOutputIsClearedOnce(Ceed ceed) {
  enum { NUM_OUTPUTS = 1000 };
  Parts        parts = CreateParts(ceed, 1);
  CeedVector   outputs[NUM_OUTPUTS];
  CeedOperator sum;

  CeedOperatorCreateComposite(ceed, &sum);
  for (int i = 0; i < 2 * NUM_OUTPUTS; i++) {
    if (i < NUM_OUTPUTS) CeedVectorCreate(ceed, 1, &outputs[i]);
    CeedOperator leaf = Identity(ceed, &parts, outputs[i % NUM_OUTPUTS]);

    CeedVectorSetValue(outputs[i % NUM_OUTPUTS], 7);
    CeedOperatorCompositeAddSub(sum, leaf);
    CeedOperatorDestroy(&leaf);
  }
  ExpectTerms(sum, &parts, 0);
  for (int i = 0; i < NUM_OUTPUTS; i++) {
    CeedScalar value;

    CeedVectorNorm(outputs[i], CEED_NORM_MAX, &value);
    EXPECT_EQUAL(value, 2);
    CeedVectorDestroy(&outputs[i]);
  }
  CeedOperatorDestroy(&sum);
  DestroyParts(&parts);
}

static void TestTermIsJudgedByPresentLengths(Ceed ceed) {
  Parts        before = CreateParts(ceed, 1), after = CreateParts(ceed, 2);
  CeedOperator leaf = Identity(ceed, &before, CEED_VECTOR_ACTIVE), sum;

  CeedOperatorCreateComposite(ceed, &sum);
  CeedOperatorCompositeAddSub(sum, leaf);
  CeedOperatorSetField(leaf, "input", after.rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(leaf, "output", after.rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorCompositeAddSub(sum, leaf);
  ExpectTerms(sum, &after, 2);
  CeedOperatorDestroy(&leaf);
  CeedOperatorDestroy(&sum);
  DestroyParts(&before);
  DestroyParts(&after);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestFlatSumThatIsItselfATerm),       TEST(TestDeepAndSharedNesting),
                               TEST(TestNestedSumsBecomeImmutable),      TEST(TestManySkippedTerms),
                               TEST(TestEachPassiveOutputIsClearedOnce), TEST(TestTermIsJudgedByPresentLengths)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
