// Living with other GPU code: a caller's stream, and a caller's context.
#include <pthread.h>

#include "support/jit.h"
#include "vendors/vendor.h"

enum { LENGTH = 1000 };

static struct {
  int (*get)(void **context);
  int (*create)(void **context, unsigned flags, int device);
  int (*destroy)(void *context);
} contexts;

static CeedOperator Squaring(Ceed ceed) {
  WriteFile("square.h", "CEED_QFUNCTION(Square)" QFUNCTION_PARAMETERS "{ out[0][0] = in[0][0] * in[0][0]; return 0; }");
  return PointwiseOperator(ceed, NULL, TemporaryPath("square.h:Square"), NULL, LENGTH, 1);
}

static void ExpectSquares(CeedVector vec, const CeedScalar *roots) {
  CeedScalar squares[LENGTH];

  for (int i = 0; i < LENGTH; i++) squares[i] = roots[i] * roots[i];
  EXPECT_VECTOR(vec, squares);
}

static void ApplyAndCheck(CeedOperator op) {
  const CeedScalar *values = RandomArray(LENGTH);
  Ceed              ceed   = CeedOperatorReturnCeed(op);
  CeedVector        u = VectorOf(ceed, LENGTH, values), v = RandomVector(ceed, LENGTH);

  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  ExpectSquares(v, values);
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
}

// The input arrives late, on a stream that is not ordered with the default one. Work elsewhere would read the old one.
static void ApplyInStreamOrder(CeedOperator op, void *stream) {
  const CeedScalar *values = RandomArray(LENGTH);
  const size_t      bytes  = LENGTH * sizeof *values;
  Ceed              ceed   = CeedOperatorReturnCeed(op);
  enum { SOURCE, INPUT, OUTPUT, RESULT, NUM_VECTORS };
  CeedVector  vectors[NUM_VECTORS];
  CeedScalar *arrays[NUM_VECTORS];

  for (int i = 0; i < NUM_VECTORS; i++) {
    vectors[i] = i == SOURCE ? VectorOf(ceed, LENGTH, values) : RandomVector(ceed, LENGTH);
    arrays[i]  = DeviceArrayOf(vectors[i]);
  }
  Stall(stream);
  EXPECT_EQUAL(vendor.copy(arrays[INPUT], arrays[SOURCE], bytes, stream), 0);
  CeedOperatorApply(op, vectors[INPUT], vectors[OUTPUT], CEED_REQUEST_IMMEDIATE);
  EXPECT_EQUAL(vendor.copy(arrays[RESULT], arrays[OUTPUT], bytes, stream), 0);
  EXPECT_EQUAL(vendor.wait(stream), 0);
  ExpectSquares(vectors[RESULT], values);
  for (int i = 0; i < NUM_VECTORS; i++) CeedVectorDestroy(&vectors[i]);
}

static void TestCallersStream(Ceed ceed) {
  void *stream = NULL, *default_stream = NULL;

  if (ResourceIsOpenCL()) {
    EXPECT_ERROR(CeedSetStream(ceed, &stream), CEED_ERROR_UNSUPPORTED, "stream");
    return;
  }
  stream          = CreateStream(STREAM_NON_BLOCKING);
  CeedOperator op = Squaring(ceed);

  ApplyAndCheck(op);
  ApplyInStreamOrder(op, default_stream);
  CeedSetStream(ceed, &stream);
  ApplyInStreamOrder(op, stream);
  EXPECT_EQUAL(vendor.destroy_stream(stream), 0);
  CeedSetStream(ceed, &default_stream);
  ApplyAndCheck(op);
  CeedOperatorDestroy(&op);
}

static void ExpectContext(void *expected) {
  void *current = &current;

  EXPECT_EQUAL(contexts.get(&current), 0);
  EXPECT(current == expected);
}

static void *ApplyInNewThread(void *op) {
  ApplyAndCheck(op);
  if (IsCuda()) ExpectContext(NULL);
  return NULL;
}

// Compiling, allocating, launching and freeing all happen while the other context is current.
static void ApplyUnderOtherContext(CeedOperator op) {
  void *ours, *other;

  Bind(&contexts.get, "cuCtxGetCurrent", NULL);
  Bind(&contexts.create, "cuCtxCreate_v2", NULL);
  Bind(&contexts.destroy, "cuCtxDestroy_v2", NULL);
  EXPECT_EQUAL(contexts.get(&ours), 0);
  EXPECT_EQUAL(contexts.create(&other, 0, 0), 0);
  ApplyAndCheck(op);
  Ceed         ceed   = OpenCeed(TestResource());
  CeedOperator second = Squaring(ceed);

  ApplyAndCheck(second);
  CeedOperatorDestroy(&second);
  CeedDestroy(&ceed);
  ExpectContext(other);
  EXPECT_EQUAL(contexts.destroy(other), 0);
  ApplyAndCheck(op);
  ExpectContext(ours);
}

static void TestOtherContextOrThread(Ceed ceed) {
  CeedOperator op = Squaring(ceed);
  pthread_t    thread;

  ApplyAndCheck(op);
  if (IsCuda()) ApplyUnderOtherContext(op);
  EXPECT(!pthread_create(&thread, NULL, ApplyInNewThread, op) && !pthread_join(thread, NULL));
  CeedOperatorDestroy(&op);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestCallersStream), TEST(TestOtherContextOrThread)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
