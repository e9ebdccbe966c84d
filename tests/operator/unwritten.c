// Outputs that a QFunction leaves unwritten read as zero, except on memcheck, where they are an error.
#include "operator/unwritten.h"

#include <string.h>

#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE

enum { NUM_ELEM = 19 };

typedef enum { NO_BASIS, LINES, POINTS, CUBES } Shape;
typedef enum { WRITES_ZEROS, HAS_SOURCE, HAS_NO_SOURCE } Function;

static int CopySomeAndZero(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  memset(out[0], 0, 2 * sizeof(CeedScalar) * Q);
  return CopySome(ctx, Q, in, out);
}

static CeedQFunction QFunctionOf(Ceed ceed, Function function) {
  CeedQFunction qf;

  CeedQFunctionCreateInterior(ceed, 1, function == WRITES_ZEROS ? CopySomeAndZero : CopySome,
                              function == HAS_SOURCE ? CopySome_loc : "", &qf);
  return Keep(qf);
}

static CeedOperator AtPoints(Ceed ceed, CeedQFunction qf) {
  const Binding u = {Chain(ceed, NUM_ELEM, 3, 2), Lagrange(ceed, 1, 2, 3, 4), CEED_EVAL_INTERP};
  CeedInt       counts[NUM_ELEM], total = 0;

  for (int e = 0; e < NUM_ELEM; e++) total += counts[e] = RandomBelow(12);
  CeedElemRestriction points = Scattered(ceed, NUM_ELEM, counts, 1);
  CeedVector          signs  = Noise(ceed, total);

  return OPERATOR(ceed, qf, .in = {u, {points, .vec = signs}}, .out = {u}, points, Noise(ceed, total));
}

static CeedOperator OperatorFor(Ceed ceed, Shape shape, Function function) {
  CeedQFunction qf = QFunctionOf(ceed, function);

  Seed(shape);
  if (shape == POINTS) return AtPoints(ceed, qf);
  const CeedInt num_nodes = shape == CUBES ? 6 * 6 * 6 : 3, num_points = shape == CUBES ? 7 * 7 * 7 : 3;
  Binding       u = {Chain(ceed, NUM_ELEM, num_nodes, 2)};

  if (shape != NO_BASIS) {
    u.basis = shape == CUBES ? Lagrange(ceed, 3, 2, 6, 7) : Lagrange(ceed, 1, 2, 3, 3);
    u.mode  = CEED_EVAL_INTERP;
  }
  const Binding signs = {Separate(ceed, NUM_ELEM, num_points, 1), .vec = Noise(ceed, NUM_ELEM * num_points)};

  return OPERATOR(ceed, qf, .in = {u, signs}, .out = {u});
}

static bool IsMemcheck(void) { return strstr(TestResource(), "memcheck"); }

static void ExpectZeros(Ceed ceed, Shape shape, Function function) {
  Ceed         ref = Keep(OpenCeed("/cpu/self/ref/serial"));
  CeedOperator op = OperatorFor(ceed, shape, function), whole = OperatorFor(ref, shape, WRITES_ZEROS);
  CeedSize     length;

  SetCase("shape %d, function %d", shape, function);
  CeedOperatorGetActiveVectorLengths(op, &length, NULL);
  const CeedScalar *values = RandomArray(length);
  CeedVector        u = Keep(VectorOf(ceed, length, values)), v = Blank(ceed, length), expected = Blank(ref, length);

  if (IsMemcheck()) {
    EXPECT_ERROR(CeedOperatorApply(op, u, v, NOW), CEED_ERROR_BACKEND, "unwritten");
    return;
  }
  CeedOperatorApply(whole, Keep(VectorOf(ref, length, values)), expected, NOW);
  for (int round = 0; round < 2; round++) {
    CeedOperatorApply(op, u, v, NOW);
    EXPECT_VECTOR(v, ValuesOf(expected));
  }
  if (shape == CUBES) return;
  CeedOperatorLinearAssembleDiagonal(whole, expected, NOW);
  CeedOperatorLinearAssembleDiagonal(op, v, NOW);
  EXPECT_VECTOR(v, ValuesOf(expected));
  if (shape != LINES) return;
  ExpectExactPointBlocks(op);
  ExpectExactMatrix(op);
  CeedOperatorSetQFunctionAssemblyReuse(op, true);
  ExpectExactMatrix(op);
}

static void TestOperators(Ceed ceed) {
  for (Shape shape = NO_BASIS; shape <= CUBES; shape++) ExpectZeros(ceed, shape, HAS_SOURCE);
}

static void TestHostFunction(Ceed ceed) { ExpectZeros(ceed, LINES, HAS_NO_SOURCE); }

static void TestAlone(Ceed ceed) {
  for (Function function = HAS_SOURCE; function <= HAS_NO_SOURCE; function++) {
    CeedQFunction qf  = QFunctionOf(ceed, function);
    CeedVector    u[] = {VECTOR(ceed, 1, 2, 3, 4), VECTOR(ceed, -1, 1)}, v = Filled(ceed, 4, 9);

    CeedQFunctionAddInput(qf, "u", 2, CEED_EVAL_NONE);
    CeedQFunctionAddInput(qf, "sign", 1, CEED_EVAL_NONE);
    CeedQFunctionAddOutput(qf, "v", 2, CEED_EVAL_NONE);
    if (IsMemcheck()) {
      EXPECT_ERROR(CeedQFunctionApply(qf, 2, u, &v), CEED_ERROR_BACKEND, "unwritten");
    } else {
      CeedQFunctionApply(qf, 2, u, &v);
      EXPECT_VECTOR(v, SCALARS(0, 2, 0, 0));
    }
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestOperators), TEST(TestHostFunction), TEST(TestAlone)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
