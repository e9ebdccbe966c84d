// Vectors, restrictions, bases and QFunctions on a device, where they need ordering or more than one launch.
#include "support/small_operator.h"
#include "support/variant.h"

// More than a chunk of the workspace holds of anything that takes two scalars for each item.
enum { MANY = (16 << 20) / sizeof(CeedScalar) + 3 };

static void TestLongReductions(Ceed ceed) {
  CeedVector x = Filled(ceed, MANY, -1), y = Filled(ceed, MANY, 0);
  CeedScalar result;

  CeedVectorSetValueStrided(y, MANY - 1, -1, 1, -7);
  CeedVectorNorm(x, CEED_NORM_1, &result);
  EXPECT_EQUAL((long long)result, MANY);
  CeedVectorNorm(y, CEED_NORM_MAX, &result);
  EXPECT_EQUAL((long long)result, 7);
  SumacVectorDot(x, y, &result);
  EXPECT_EQUAL((long long)result, 7);
}

// Nodes repeat within and between elements, and one node's second component is another's first.
static void TestOrderedTransposeOfOverlappingEntries(Ceed shared) {
  enum { NUM_ELEM = 300, SIZE = 3, COMPS = 2, LENGTH = NUM_ELEM * SIZE * COMPS };
  Ceed     ceed    = OpenVariant("shared");
  CeedInt *offsets = Scratch(NUM_ELEM * SIZE, sizeof *offsets);

  for (int is_strided = 0; is_strided < 2; is_strided++) {
    CeedScalar         *values = RandomArray(LENGTH), *expected = Scratch(LENGTH, sizeof *expected), *first = NULL;
    CeedVector          u = VectorOf(ceed, LENGTH, values), v = VectorOf(ceed, LENGTH, expected);
    CeedElemRestriction rstr;

    SetCase("%s", is_strided ? "strides" : "offsets");
    for (int i = 0; i < NUM_ELEM * SIZE; i++) offsets[i] = is_strided ? i % SIZE * 2 + i / SIZE : RandomBelow(20);
    for (int i = 0; i < LENGTH; i++) expected[offsets[i % (NUM_ELEM * SIZE)] + i / (NUM_ELEM * SIZE)] += values[i];
    if (is_strided) CeedElemRestrictionCreateStrided(ceed, NUM_ELEM, SIZE, COMPS, LENGTH, INTS(2, 1, 1), &rstr);
    else
      CeedElemRestrictionCreate(ceed, NUM_ELEM, SIZE, COMPS, 1, LENGTH, CEED_MEM_HOST, CEED_COPY_VALUES, offsets,
                                &rstr);
    for (int round = 0; round < 3; round++) {
      CeedVectorSetValue(v, 0);
      CeedElemRestrictionApply(rstr, CEED_TRANSPOSE, u, v, CEED_REQUEST_IMMEDIATE);
      EXPECT_VECTOR(v, expected);
      if (first) EXPECT(!memcmp((void *)first, (void *)ValuesOf(v), LENGTH * sizeof *first));
      else first = ValuesOf(v);
    }
    CeedElemRestrictionDestroy(&rstr);
    CeedVectorDestroy(&u);
    CeedVectorDestroy(&v);
  }
  CeedDestroy(&ceed);
}

// The sorted scatter pairs nodes that coincide in some batches only, and the last batch is partial.
static void TestSortedTranspose(Ceed ceed) {
  enum { NUM_ELEM = 701, SIZE = 3, COMPS = 2, NODES = NUM_ELEM * SIZE };
  CeedInt    *offsets = Scratch(NODES, sizeof *offsets);
  CeedVector  u = Noise(ceed, COMPS * NODES), v = Noise(ceed, COMPS * NODES);
  CeedScalar *values = ValuesOf(u), *expected = ValuesOf(v);

  for (int i = 0; i < NODES; i++) offsets[i] = COMPS * (i % 5 ? i / 4 : RandomBelow(NODES));
  for (int i = 0; i < COMPS * NODES; i++) expected[offsets[i % NODES] + i / NODES] += values[i];
  CeedElemRestrictionApply(Listed(ceed, NUM_ELEM, SIZE, COMPS, 1, COMPS * NODES, offsets), CEED_TRANSPOSE, u, v,
                           CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, expected);
}

// No fused kernel takes so many points to a line. Each element holds a constant of its own.
static void TestBasisInChunks(Ceed ceed) {
  enum { NODES = 8, Q = 33, POINTS = Q * Q * Q, NUM_ELEM = MANY / POINTS };
  const CeedScalar *constants = RandomArray(NUM_ELEM);
  CeedScalar *nodes = Scratch(NUM_ELEM * NODES, sizeof *nodes), *values = Scratch(NUM_ELEM * POINTS, sizeof *values);
  CeedVector  v = Blank(ceed, NUM_ELEM * POINTS);

  for (int i = 0; i < NUM_ELEM * NODES; i++) nodes[i] = constants[i / NODES];
  for (int i = 0; i < NUM_ELEM * POINTS; i++) values[i] = constants[i / POINTS];
  CeedBasisApply(Lagrange(ceed, 3, 1, 2, Q), NUM_ELEM, CEED_NOTRANSPOSE, CEED_EVAL_INTERP,
                 Keep(VectorOf(ceed, NUM_ELEM * NODES, nodes)), v);
  EXPECT_VECTOR(v, values);
}

static int Swap(void *context, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = in[0][(i + Q) % (2 * Q)];
  return Q % 5;
}

static void TestHostFunctionInChunks(Ceed ceed) {
  enum { Q = MANY / 10 * 5 };
  CeedScalar   *values = RandomArray(2 * Q), *swapped = Scratch(2 * Q, sizeof *swapped);
  CeedVector    u = Keep(VectorOf(ceed, 2 * Q, values)), v = Blank(ceed, 2 * Q);
  CeedQFunction qf;

  CeedQFunctionCreateInterior(ceed, 5, Swap, "", &qf);
  CeedQFunctionAddInput(qf, "u", 2, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 2, CEED_EVAL_NONE);
  CeedQFunctionApply(qf, Q, &u, &v);
  Swap(NULL, Q, (const CeedScalar *const[]){values}, &swapped);
  EXPECT_VECTOR(v, swapped);
  CeedQFunctionDestroy(&qf);
}

enum { WIDE = 9000 };

static int Negate(void *context, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < WIDE * Q; i++) out[0][i] = -in[0][i];
  return 0;
}

// No fused kernel takes so many components. The second apply must overwrite the result of the first.
static void TestWideFields(Ceed ceed) {
  enum { Q = 3 };
  CeedVector    u = Noise(ceed, WIDE * Q), v = Blank(ceed, WIDE * Q);
  CeedScalar   *values = ValuesOf(u), *negated = Scratch(WIDE * Q, sizeof *negated);
  CeedQFunction qf;

  CeedElemRestrictionApply(Separate(ceed, 1, Q, WIDE), CEED_NOTRANSPOSE, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, values);
  CeedQFunctionCreateInterior(Keep(OpenVariant("shared")), 1, Negate, "", &qf);
  CeedQFunctionAddInput(Keep(qf), "u", WIDE, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", WIDE, CEED_EVAL_NONE);
  CeedQFunctionApply(qf, Q, &u, &v);
  Negate(NULL, Q, (const CeedScalar *const[]){values}, &negated);
  EXPECT_VECTOR(v, negated);
}

// Three elements of four points are padded to a multiple of the vector length.
static void TestHostFunctionInAnOperator(Ceed ceed) {
  const Binding field = {Chain(ceed, 3, 3, 2), Lagrange(ceed, 1, 2, 3, 4), CEED_EVAL_INTERP};
  CeedQFunction qf;

  CeedQFunctionCreateInterior(ceed, 5, Swap, "", &qf);
  CeedOperator op = OPERATOR(ceed, .qf = Keep(qf), .in = {field}, .out = {field});

  ExpectExactMatrix(op);
  ExpectExactPointBlocks(op);
  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), "the host function");
}

// Scratch memory and the order of sums are those of the operator's Ceed, whichever made its parts.
static void TestPartsOfAnotherContext(Ceed ceed) {
  Ceed          other = Keep(OpenVariant("ref"));
  const Binding field = {Chain(ceed, 3, 4, 1), Lagrange(ceed, 2, 1, 2, 3), CEED_EVAL_GRAD};

  ExpectExactDiagonal(OPERATOR(other, .in = {field}, .out = {field}));
  SumacOperatorViewPlan(OPERATOR(Keep(OpenVariant("shared")), .in = {field}, .out = {field}), StartCapture());
  EXPECT_CONTAINS(EndCapture(), "ordered sums");
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestLongReductions),           TEST(TestOrderedTransposeOfOverlappingEntries),
                        TEST(TestSortedTranspose),          TEST(TestBasisInChunks),
                        TEST(TestHostFunctionInChunks),     TEST(TestWideFields),
                        TEST(TestHostFunctionInAnOperator), TEST(TestPartsOfAnotherContext)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
