// Point data that is kept once for each element, or in single precision: what an apply reads, and when.
#include "operator/packed_data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE
#define IS_DOUBLE (CEED_SCALAR_TYPE == CEED_SCALAR_FP64)

// The sample that chooses the forms misses most of the elements.
enum { Q = 4, NUM_POINTS = Q * Q, NUM_ELEM = 203, LENGTH = NUM_ELEM * NUM_SHOWN * NUM_POINTS };
enum { WEIGHTED, CONSTANT, VARYING, ZERO };  // The components.

static const char found[] = "3 of 4 components once for each element, 1 of them times the weights";

typedef struct {
  CeedElemRestriction rstr;
  CeedBasis           basis;
  CeedVector          data, out;
  CeedOperator        op;
} Fixture;

static CeedSize IndexOf(CeedInt e, CeedInt c, CeedInt q) { return (e * NUM_SHOWN + c) * NUM_POINTS + q; }

// Constants have any size and sign, and entries stray from their form by up to `noise` of themselves.
static CeedScalar *DrawData(CeedBasis basis, double noise) {
  CeedScalar       *values = Scratch(LENGTH, sizeof *values);
  const CeedScalar *w;

  CeedBasisGetQWeights(basis, &w);
  for (CeedInt e = 0; e < NUM_ELEM; e++) {
    const double a = ldexp(RandomScalar(), RandomBelow(81) - 40), b = RandomScalar();

    for (CeedInt q = 0; q < NUM_POINTS; q++) {
      values[IndexOf(e, WEIGHTED, q)] = (CeedScalar)(a * w[q % Q] * w[q / Q] * (1 + noise * RandomScalar()));
      values[IndexOf(e, CONSTANT, q)] = (CeedScalar)(b * (1 + noise * RandomScalar()));
      values[IndexOf(e, VARYING, q)]  = RandomScalar();
    }
  }
  return values;
}

static CeedOperator Showing(Ceed ceed, const Fixture *f, CeedVector data) {
  CeedQFunction qf;

  CeedQFunctionCreateInterior(ceed, 1, Show, Show_loc, &qf);
  return OPERATOR(ceed, Keep(qf), .in = {{f->rstr, .vec = data}, {.basis = f->basis, .mode = CEED_EVAL_WEIGHT}},
                  .out = {{f->rstr}});
}

static Fixture DefaultFixture(Ceed ceed) {
  Fixture f = {Separate(ceed, NUM_ELEM, NUM_POINTS, NUM_SHOWN), Lagrange(ceed, 2, 1, 2, Q), .out = Blank(ceed, LENGTH)};

  f.data = Keep(VectorOf(ceed, LENGTH, DrawData(f.basis, 0)));
  f.op   = Showing(ceed, &f, f.data);
  return f;
}

// By default, data of this size is too small to gain.
static Fixture CompressingFixture(Ceed ceed) {
  const Fixture f = DefaultFixture(ceed);

  SumacOperatorSetPointCompression(f.op, SUMAC_COMPRESSION_ALWAYS);
  return f;
}

static void SetData(const Fixture *f, CeedScalar *values) {
  CeedVectorSetArray(f->data, CEED_MEM_HOST, CEED_COPY_VALUES, values);
}

static CeedScalar *Shown(const Fixture *f) {
  CeedOperatorApply(f->op, CEED_VECTOR_NONE, f->out, NOW);
  return ValuesOf(f->out);
}

static void ExpectShown(const Fixture *f, const CeedScalar *expected, double tolerance) {
  const CeedScalar *shown     = Shown(f);
  int               num_moved = 0;

  for (CeedSize i = 0; i < LENGTH; i++) {
    if (isnan(expected[i])) num_moved += !isnan(shown[i]);
    else if (isinf(expected[i])) num_moved += shown[i] != expected[i];
    else num_moved += !(fabs(shown[i] - expected[i]) <= tolerance * fabs(expected[i]));
  }
  EXPECT_EQUAL(num_moved, 0);
}

static void ExpectWithinPromise(const Fixture *f) { ExpectShown(f, ValuesOf(f->data), 1e-13); }

// In a single-precision build, products with the weights are too coarse to fit, and there is nothing to narrow.
static void ExpectViewOf(CeedOperator op, const char *heading, const char *words) {
  SumacOperatorViewPlan(op, StartCapture());
  const char *view = EndCapture();

  EXPECT_CONTAINS(view, ReadsPacked() && IS_DOUBLE ? words : heading);
  if (!ReadsPacked()) EXPECT(!strstr(view, "once for each element") && !strstr(view, "in single precision"));
}

static void ExpectView(CeedOperator op, const char *words) { ExpectViewOf(op, "point data \"in0\": ", words); }

static void TestForms(Ceed ceed) {
  const Fixture f = CompressingFixture(ceed);

  for (int i = 0; i < 2; i++) {
    SetData(&f, DrawData(f.basis, i * 9e-14));
    ExpectWithinPromise(&f);
    ExpectView(f.op, "3 of 4 components once for each element, 1 of them times the weights\n");
  }
  SetData(&f, DrawData(f.basis, 1.04e-13));  // Some elements fit, and the others just fail to.
  ExpectWithinPromise(&f);
  ExpectView(f.op, "with exceptions");
}

static void TestOnePerturbedValue(Ceed ceed) {
  const Fixture    f         = CompressingFixture(ceed);
  const CeedScalar factors[] = {1 + 3e-13, 1 - 1e-9, 2, 0, -1, INFINITY, NAN};

  for (int round = 0; round < 3 * COUNT_OF(factors); round++) {
    const CeedScalar factor = factors[round / 3];
    const CeedInt    c      = INTS(WEIGHTED, CONSTANT, ZERO)[round % 3];
    const CeedSize   i      = IndexOf(round < 3 ? NUM_ELEM - 1 : RandomBelow(NUM_ELEM), c, RandomBelow(NUM_POINTS));
    CeedScalar      *values = DrawData(f.basis, 0);

    if (isnan(factor) && strstr(TestResource(), "memcheck")) continue;  // It refuses a NaN in an output.
    SetCase("entry %td times %.15g", i, factor);
    values[i] = c == ZERO ? (CeedScalar)1e-30 : values[i] * factor;
    SetData(&f, values);
    ExpectShown(&f, values, 1e-13);
    ExpectView(f.op, "3 of 4 components once for each element, 1 of them times the weights, with exceptions");
  }
}

// Ratios with the weights overflow at the one end, and products with them are subnormal at the other.
static void TestExtremeSizes(Ceed ceed) {
  const Fixture f = CompressingFixture(ceed);

  for (int end = 0; end < 2; end++) {
    CeedScalar *values = DrawData(f.basis, 0);

    for (CeedInt e = 0; e < 60; e++) {
      CeedScalar *row = values + IndexOf(e, WEIGHTED, 0);
      const int   top = IS_DOUBLE ? 1023 : 127, shift = (end ? top - e / 4 : 4 - top - e) - ilogb(row[Q + 1]);

      for (CeedInt q = 0; q < NUM_POINTS; q++) row[q] = (CeedScalar)ldexp(row[q], shift);
    }
    SetData(&f, values);
    ExpectShown(&f, values, 1e-13);
  }
}

// Returns false past the last way. `other` is compressible too.
static bool Change(const Fixture *f, int way, CeedVector other) {
  CeedScalar *array;

  switch (way) {
    case 0: CeedVectorScale(f->data, 3); break;
    case 1: CeedVectorAXPY(f->data, 1, other); break;
    case 2: CeedVectorCopy(other, f->data); break;
    case 3: CeedVectorAXPBY(f->data, 1, 2, other); break;
    case 4: SetData(f, DrawData(f->basis, 0)); break;
    case 5:
      CeedVectorGetArray(f->data, CEED_MEM_HOST, &array);
      array[RandomBelow(LENGTH)] += 1;
      CeedVectorRestoreArray(f->data, &array);
      break;
    case 6:
      CeedVectorGetArrayWrite(f->data, CEED_MEM_HOST, &array);
      memcpy(array, DrawData(f->basis, 0), LENGTH * sizeof *array);
      CeedVectorRestoreArray(f->data, &array);
      break;
    case 7: CeedOperatorApplyAdd(f->op, CEED_VECTOR_NONE, f->data, NOW); break;
    case 8: CeedOperatorApply(Showing(CeedVectorReturnCeed(other), f, other), CEED_VECTOR_NONE, f->data, NOW); break;
    case 9: CeedElemRestrictionApply(f->rstr, CEED_TRANSPOSE, other, f->data, NOW); break;
    case 10: CeedVectorFilter(f->data, 1e-3); break;
    case 11: CeedVectorCopyStrided(other, 1, -1, 7, f->data); break;
    case 12: CeedVectorPointwiseMult(f->data, other, other); break;
    case 13: CeedVectorSetValue(f->data, 3); break;
    case 14: CeedVectorReciprocal(f->data); break;
    case 15: CeedVectorSetValueStrided(f->data, 0, -1, 2, 5); break;
    default: return false;
  }
  return true;
}

static void TestEveryChangeIsFollowed(Ceed ceed) {
  const Fixture    f     = CompressingFixture(ceed);
  const CeedVector other = Keep(VectorOf(ceed, LENGTH, DrawData(f.basis, 0)));

  ExpectWithinPromise(&f);
  // The later ways change the forms, which costs a device a kernel each.
  for (int way = 0; (IsHost() || way < 7) && Change(&f, way, other); way++) {
    SetCase("way %d", way);
    ExpectWithinPromise(&f);
  }
}

static void TestHistoryLeavesNoTrace(Ceed ceed) {
  const Fixture f      = CompressingFixture(ceed);
  CeedScalar   *values = DrawData(f.basis, 5e-14);
  bool          is_deterministic;

  SetData(&f, values);
  const CeedScalar *first = Shown(&f);

  for (int i = 0; i < 8; i++) {
    SetData(&f, RandomArray(LENGTH));
    ExpectShown(&f, ValuesOf(f.data), 0);
  }
  ExpectView(f.op, "at each point, because it varies within most elements");
  SetData(&f, values);
  CeedIsDeterministic(ceed, &is_deterministic);
  ExpectShown(&f, is_deterministic ? first : values, is_deterministic ? 0 : 1e-13);
}

static void TestBorrowedArrays(Ceed ceed) {
  const Fixture f      = DefaultFixture(ceed);
  CeedScalar   *values = DrawData(f.basis, 5e-14);

  CeedVectorSetArray(f.data, CEED_MEM_HOST, CEED_USE_POINTER, values);
  SumacOperatorSetPointPrecision(f.op, CEED_SCALAR_FP32);
  ExpectShown(&f, values, 0);
  ExpectView(f.op, "as given, because its array is borrowed");
  if (IsHost()) values[0] *= 2;  // A device would not see this, packed or not.
  ExpectShown(&f, values, 0);

  values = DrawData(f.basis, 5e-14);
  CeedVectorSetArray(f.data, CEED_MEM_HOST, CEED_USE_POINTER, values);
  SumacOperatorSetPointPrecision(f.op, CEED_SCALAR_TYPE);
  SumacOperatorSetPointCompression(f.op, SUMAC_COMPRESSION_ALWAYS);
  ExpectShown(&f, values, 1e-13);
  ExpectView(f.op, found);
  for (CeedInt q = 0; q < NUM_POINTS; q++) values[q] *= 2;
  CeedVectorSetArray(f.data, CEED_MEM_HOST, CEED_USE_POINTER, values);
  ExpectShown(&f, values, 1e-13);
}

static void TestSettingsOfSharers(Ceed ceed) {
  const Fixture f     = CompressingFixture(ceed);
  Fixture       exact = f;

  SetData(&f, DrawData(f.basis, 5e-14));
  exact.op = Showing(ceed, &f, f.data);
  ExpectView(exact.op, "as given, because it is too small to gain");
  SumacOperatorSetPointCompression(SUM(ceed, exact.op), SUMAC_COMPRESSION_NEVER);
  ExpectWithinPromise(&f);
  ExpectShown(&exact, ValuesOf(f.data), 0);
  ExpectView(f.op, found);
  ExpectView(exact.op, "as given, because compression is off");
}

// Enough entries for an array to be compressed unasked.
static CeedInt LargeLength(void) { return (IsHost() ? 1 << 20 : 20 << 20) / (CeedInt)sizeof(CeedScalar); }

static void TestLargeDataNeedsNoRequest(Ceed ceed) {
  const CeedInt num_elem = LargeLength() / 8;
  CeedScalar   *values   = RandomArray(num_elem * 8);

  if (!ReadsPacked()) return;
  ExpectViewOf(LineMass(ceed, num_elem, 2, 8, Keep(VectorOf(ceed, num_elem * 8, values))),
               "point data \"in1\": ", "it varies within most elements");
  for (CeedInt i = num_elem / 3 * 8; i < num_elem * 8; i++) values[i] = 2;
  ExpectViewOf(LineMass(ceed, num_elem, 2, 8, Keep(VectorOf(ceed, num_elem * 8, values))),
               "point data \"in1\": ", "1 of 1 components once for each element");
}

// As in complex data that is real, every other component is zero.
static void TestLargeDataWithManyComponents(Ceed ceed) {
  if (!ReadsPacked()) return;
  enum { NUM_COMP = 64 };
  const CeedSize      length = LargeLength();
  CeedElemRestriction rstr   = Separate(ceed, (CeedInt)(length / NUM_COMP / Q), Q, NUM_COMP);
  CeedScalar         *values = RandomArray(length);
  CeedQFunction       qf;
  CeedOperator        op;

  for (CeedSize i = 0; i < length; i++) values[i] = i / Q % 2 ? 0 : values[i];
  CeedQFunctionCreateIdentity(ceed, NUM_COMP, CEED_EVAL_NONE, CEED_EVAL_NONE, &qf);
  CeedOperatorCreate(ceed, Keep(qf), NULL, NULL, &op);
  CeedOperatorSetField(op, "input", rstr, CEED_BASIS_NONE, Keep(VectorOf(ceed, length, values)));
  CeedOperatorSetField(op, "output", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  ExpectViewOf(Keep(op), "point data \"input\": ", "32 of 64 components once for each element");
}

// Only the last component compresses, and only times the weights, of which the first and the last differ.
static void TestLargeDataThatSettles(Ceed ceed) {
  if (!ReadsPacked()) return;
  const CeedSize   size = NUM_SHOWN * NUM_POINTS, num_elem = LargeLength() / size;
  const CeedScalar w[Q]   = {0.2, 0.4, 0.6, 0.8};
  CeedScalar      *values = RandomArray(num_elem * size);
  Fixture          f = {Separate(ceed, (CeedInt)num_elem, NUM_POINTS, NUM_SHOWN), .out = Blank(ceed, num_elem * size)};
  bool             is_deterministic;

  CeedBasisCreateTensorH1(ceed, 2, 1, 2, Q, RandomArray(2 * Q), RandomArray(2 * Q), RandomArray(Q), w, &f.basis);
  Keep(f.basis);
  CeedIsDeterministic(ceed, &is_deterministic);
  for (CeedInt e = 0; e < num_elem; e++) {
    for (CeedInt q = 0; q < NUM_POINTS; q++) values[IndexOf(e, NUM_SHOWN - 1, q)] = (e + 1) * w[q % Q] * w[q / Q];
  }
  f.data = Keep(VectorOf(ceed, num_elem * size, values));
  f.op   = Showing(ceed, &f, f.data);
  ExpectView(f.op, "1 of 4 components once for each element, 1 of them times the weights");
  CeedVectorScale(f.data, 2);
  ExpectView(f.op, is_deterministic ? "1 of 4 components" : "it changes too often");
  for (int i = 0; i < 8; i++) CeedOperatorApply(f.op, CEED_VECTOR_NONE, f.out, NOW);
  ExpectView(f.op, "1 of 4 components");
}

static CeedScalar *Rounded(const CeedScalar *values) {
  CeedScalar *rounded = Scratch(LENGTH, sizeof *rounded);

  for (CeedSize i = 0; i < LENGTH; i++) rounded[i] = ReadsPacked() ? (float)values[i] : values[i];
  return rounded;
}

static void TestSinglePrecision(Ceed ceed) {
  const Fixture f          = DefaultFixture(ceed);
  const double  extremes[] = {3e38, -2e-38, INFINITY, NAN, -4e38, 1e-39, 1e-300};  // A float holds the first four.

  SumacOperatorSetPointPrecision(f.op, CEED_SCALAR_FP32);
  for (int i = 0; i < (IS_DOUBLE ? COUNT_OF(extremes) : 4); i++) {
    CeedScalar *values = RandomArray(LENGTH);

    if (isnan(extremes[i]) && strstr(TestResource(), "memcheck")) continue;
    SetCase("with %g", extremes[i]);
    values[i % 2 ? LENGTH - 1 : RandomBelow(LENGTH)] = (CeedScalar)extremes[i];
    SetData(&f, values);
    ExpectShown(&f, i < 4 ? Rounded(values) : values, 0);
    ExpectView(f.op, i < 4 ? "; in single precision" : "; in double precision, because a float cannot hold");
  }
  SetData(&f, RandomArray(LENGTH));
  ExpectShown(&f, Rounded(ValuesOf(f.data)), 0);
  SumacOperatorSetPointPrecision(f.op, CEED_SCALAR_FP64);
  ExpectShown(&f, ValuesOf(f.data), 0);
}

static void TestAssemblyKeepsItsPrecision(Ceed ceed) {
  if (!IsHost()) return;  // The interface gives no assembly a packed form, so devices need compile nothing here.
  const CeedOperator op       = LineMass(ceed, 9, 3, Q, Noise(ceed, 9 * Q));
  const CeedScalar  *expected = AppliedMatrix(op);

  SumacOperatorSetPointPrecision(op, CEED_SCALAR_FP32);
  AppliedMatrix(op);
  EXPECT_ARRAY(19 * 19, AssembledMatrix(op), expected);
}

static void TestEnvironment(Ceed shared) {
  setenv("SUMAC_POINT_COMPRESSION", "always", 1);
  Ceed compressing = Keep(OpenCeed(TestResource()));

  unsetenv("SUMAC_POINT_COMPRESSION");
  setenv("SUMAC_POINT_PRECISION", "FP32", 1);
  Ceed narrowing = Keep(OpenCeed(TestResource()));

  unsetenv("SUMAC_POINT_PRECISION");
  ExpectView(DefaultFixture(compressing).op, found);
  ExpectView(DefaultFixture(narrowing).op, "; in single precision");
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestForms),
                        TEST(TestOnePerturbedValue),
                        TEST(TestExtremeSizes),
                        TEST(TestEveryChangeIsFollowed),
                        TEST(TestHistoryLeavesNoTrace),
                        TEST(TestBorrowedArrays),
                        TEST(TestSettingsOfSharers),
                        TEST(TestLargeDataNeedsNoRequest),
                        TEST(TestLargeDataWithManyComponents),
                        TEST(TestLargeDataThatSettles),
                        TEST(TestSinglePrecision),
                        TEST(TestAssemblyKeepsItsPrecision),
                        TEST(TestEnvironment)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
