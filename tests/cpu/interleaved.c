// Point data that is interleaved where it lies: no result changes, and nothing else sees the other order.
#include <string.h>

#include "cpu/instruction_sets.h"
#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE

enum { NUM_ELEM = 75, NUM_COMP = 2, NUM_STORED = 3 };  // The last batch is partly filled.

typedef struct {
  CeedInt           Q;
  CeedSize          length;
  const CeedScalar *values;
  CeedVector        data, u, v;
  CeedOperator      op;
} Fixture;

static CeedOperator OperatorOn(Ceed ceed, const Fixture *f, CeedInt P, CeedEvalMode mode) {
  const Binding active = {Chain(ceed, NUM_ELEM, P * P * P, NUM_COMP), Lagrange(ceed, 3, NUM_COMP, P, f->Q), mode};

  return OPERATOR(ceed, .in = {active, {Separate(ceed, NUM_ELEM, f->Q * f->Q * f->Q, NUM_STORED), .vec = f->data}},
                  .out = {active});
}

static Fixture FixtureOf(Ceed ceed, CeedInt Q, CeedEvalMode mode) {
  Fixture  f = {Q, (CeedSize)NUM_ELEM * NUM_STORED * Q * Q * Q};
  CeedSize size;

  f.values = RandomArray(f.length);
  f.data   = Keep(VectorOf(ceed, f.length, f.values));
  f.op     = OperatorOn(ceed, &f, 2, mode);
  CeedOperatorGetActiveVectorLengths(f.op, &size, NULL);
  f.u = Noise(ceed, size);
  f.v = Blank(ceed, size);
  return f;
}

static bool IsInterleaved(CeedOperator op) {
  SumacOperatorViewPlan(op, StartCapture());
  return strstr(EndCapture(), "point data interleaved");
}

// Applies the operator `count` times, and expects the same bits each time. Returns the result.
static const CeedScalar *Repeat(const Fixture *f, int count) {
  const CeedScalar *first = NULL;
  CeedSize          size;

  CeedVectorGetLength(f->v, &size);
  for (int i = 0; i < count; i++) {
    CeedOperatorApply(f->op, f->u, f->v, NOW);
    if (!first) first = ValuesOf(f->v);
    EXPECT(!memcmp((const void *)first, (void *)ValuesOf(f->v), size * sizeof *first));
  }
  return first;
}

static void TestBitsStay(Ceed shared) {
  for (int s = 0; s < COUNT_OF(instruction_sets); s++) {
    Ceed ceed = Keep(OpenCapped(instruction_sets[s]));

    // Batches of several vectors, and batches that run by planes.
    for (CeedInt Q = 2; Q <= 5; Q += 3) {
      const Fixture f = FixtureOf(ceed, Q, Q == 2 ? CEED_EVAL_INTERP : CEED_EVAL_GRAD);

      SetCase("%s, Q = %d", instruction_sets[s], Q);
      Repeat(&f, 3);
      EXPECT(IsInterleaved(f.op));
      EXPECT_VECTOR(f.data, f.values);
    }
  }
}

// Returns false past the last way.
static bool UseOtherwise(Ceed ceed, const Fixture *f, int way) {
  const CeedVector other = Blank(ceed, f->length);

  switch (way) {
    case 0: CeedVectorCopy(f->data, other), EXPECT_VECTOR(other, f->values); break;
    case 1: ExpectExactDiagonal(f->op); break;
    case 2: CeedVectorSetValueStrided(f->data, 1, 2, 1, f->values[1]); break;
    case 3: CeedVectorSetArray(f->data, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedScalar *)f->values); break;
    case 4:
      CeedOperatorApply(Pointwise(ceed, Filled(ceed, f->length, 1), NULL, NULL), f->data, other, NOW),
          EXPECT_VECTOR(other, f->values);
      break;
    case 5: CeedOperatorApply(f->op, f->data, other, NOW); break;
    default: return false;
  }
  return true;
}

static void TestOtherUsesSeeTheUsualOrder(Ceed ceed) {
  for (int way = 0, has_way = true; has_way; way++) {
    const Fixture     f        = FixtureOf(ceed, 3, CEED_EVAL_GRAD);
    const CeedScalar *expected = Repeat(&f, 2);

    SetCase("way %d", way);
    EXPECT(IsInterleaved(f.op));
    has_way = UseOtherwise(ceed, &f, way);
    Repeat(&f, 1);
    EXPECT_VECTOR(f.v, expected);
    EXPECT_VECTOR(f.data, f.values);
  }
}

static void TestRivalLayoutsSettle(Ceed ceed) {
  const Fixture f               = FixtureOf(ceed, 4, CEED_EVAL_GRAD);
  Fixture       rival           = f;
  int           num_interleaved = 0;

  rival.op                     = Pointwise(ceed, f.data, NULL, NULL);
  rival.u                      = Noise(ceed, f.length);
  rival.v                      = Blank(ceed, f.length);
  const CeedScalar *expected[] = {Repeat(&f, 1), Repeat(&rival, 1)};

  for (int i = 0; i < 100; i++) {
    Repeat(i % 2 ? &rival : &f, 1);
    EXPECT_VECTOR(i % 2 ? rival.v : f.v, expected[i % 2]);
    num_interleaved += IsInterleaved(i % 2 ? rival.op : f.op);
  }
  EXPECT(num_interleaved <= 3);
}

static void TestSeenArraysStay(Ceed ceed) {
  const Fixture     f = FixtureOf(ceed, 3, CEED_EVAL_GRAD);
  const CeedScalar *array;

  CeedVectorGetArrayRead(f.data, CEED_MEM_HOST, &array);
  const CeedScalar *kept = array;

  CeedVectorRestoreArrayRead(f.data, &array);
  Repeat(&f, 3);
  EXPECT(!IsInterleaved(f.op));
  EXPECT_ARRAY(f.length, kept, f.values);
}

static CeedVector watched;  // If set, the QFunction reads it through the library.

static int ScaleAndRead(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedScalar norm = 1;
  const int  err  = watched ? CeedVectorNorm(watched, CEED_NORM_MAX, &norm) : 0;

  for (CeedInt q = 0; q < Q; q++) out[0][q] = norm * in[0][q] * in[1][q];
  return err;
}

static void TestReadsFromTheQFunction(Ceed ceed) {
  CeedElemRestriction rstr = Separate(ceed, NUM_ELEM, 8, 1);
  Fixture       f = {.data = Noise(ceed, NUM_ELEM * 8), .u = Noise(ceed, NUM_ELEM * 8), .v = Blank(ceed, NUM_ELEM * 8)};
  CeedQFunction qf;

  CeedQFunctionCreateInterior(ceed, 1, ScaleAndRead, "", &qf);
  f.op    = OPERATOR(ceed, .qf = Keep(qf), .in = {{rstr}, {rstr, .vec = f.data}}, .out = {{rstr}});
  watched = f.data;
  Repeat(&f, 4);
  EXPECT(!IsInterleaved(f.op));
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestBitsStay), TEST(TestOtherUsesSeeTheUsualOrder), TEST(TestRivalLayoutsSettle),
                        TEST(TestSeenArraysStay), TEST(TestReadsFromTheQFunction)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
