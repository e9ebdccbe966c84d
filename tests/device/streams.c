// Living with other GPU code: a caller's stream, and a caller's context. The vendor's library is opened by hand, so
// that the test builds without its headers.
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/jit.h"

enum { LENGTH = 1000, STREAM_NON_BLOCKING = 1 };

typedef void (*Callback)(void *stream, int status, void *data);

// Where CUDA and HIP both have a function, its parameters are the same.
static struct {
  int (*create_stream)(void **stream, unsigned flags);
  int (*add_callback)(void *stream, Callback callback, void *data, unsigned flags);
  int (*copy)(void *to, const void *from, size_t bytes, void *stream);
  int (*wait)(void *stream);
  int (*destroy_stream)(void *stream);
  int (*get_context)(void **context);
  int (*create_context)(void **context, unsigned flags, int device);
  int (*destroy_context)(void *context);
} vendor;

static bool IsCuda(void) { return strstr(TestResource(), "/cuda"); }

static void Bind(void *function, const char *cuda_name, const char *hip_name) {
  static const char *const hip_libraries[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"};
  void                    *library         = IsCuda() ? dlopen("libcuda.so.1", RTLD_LAZY) : NULL;

  for (int i = 0; i < COUNT_OF(hip_libraries) && !library; i++)
    library = dlopen(hip_libraries[i], RTLD_LAZY | RTLD_NOLOAD);
  void *symbol = library ? dlsym(library, IsCuda() ? cuda_name : hip_name) : NULL;

  if (!symbol) abort();
  memcpy(function, &symbol, sizeof symbol);
}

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

static CeedScalar *DeviceArrayOf(CeedVector vec) {
  CeedScalar *array, *address;

  CeedVectorGetArray(vec, CEED_MEM_DEVICE, &array);
  address = array;
  CeedVectorRestoreArray(vec, &array);
  return address;
}

static void Stall(void *stream, int status, void *data) { nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL); }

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
  EXPECT_EQUAL(vendor.add_callback(stream, Stall, NULL, 0), 0);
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
  Bind(&vendor.create_stream, "cuStreamCreate", "hipStreamCreateWithFlags");
  Bind(&vendor.add_callback, "cuStreamAddCallback", "hipStreamAddCallback");
  Bind(&vendor.copy, "cuMemcpyDtoDAsync_v2", "hipMemcpyDtoDAsync");
  Bind(&vendor.wait, "cuStreamSynchronize", "hipStreamSynchronize");
  Bind(&vendor.destroy_stream, "cuStreamDestroy_v2", "hipStreamDestroy");
  CeedOperator op = Squaring(ceed);

  ApplyAndCheck(op);
  ApplyInStreamOrder(op, default_stream);
  EXPECT_EQUAL(vendor.create_stream(&stream, STREAM_NON_BLOCKING), 0);
  CeedSetStream(ceed, &stream);
  ApplyInStreamOrder(op, stream);
  EXPECT_EQUAL(vendor.destroy_stream(stream), 0);
  CeedSetStream(ceed, &default_stream);
  ApplyAndCheck(op);
  CeedOperatorDestroy(&op);
}

static void ExpectContext(void *expected) {
  void *current = &current;

  EXPECT_EQUAL(vendor.get_context(&current), 0);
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

  Bind(&vendor.get_context, "cuCtxGetCurrent", NULL);
  Bind(&vendor.create_context, "cuCtxCreate_v2", NULL);
  Bind(&vendor.destroy_context, "cuCtxDestroy_v2", NULL);
  EXPECT_EQUAL(vendor.get_context(&ours), 0);
  EXPECT_EQUAL(vendor.create_context(&other, 0, 0), 0);
  ApplyAndCheck(op);
  Ceed         ceed   = OpenCeed(TestResource());
  CeedOperator second = Squaring(ceed);

  ApplyAndCheck(second);
  CeedOperatorDestroy(&second);
  CeedDestroy(&ceed);
  ExpectContext(other);
  EXPECT_EQUAL(vendor.destroy_context(other), 0);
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
