// One array as both the host and the device side. It needs a device whose memory the host can address, as OpenCL's
// CPU devices are. The vectors are long, so that a kernel is still running when the host goes on.
#include "support/small_operator.h"

enum { LENGTH = 1 << 21, NUM_ROUNDS = 4 };

static CeedVector Unified(Ceed ceed, CeedScalar **array) {
  CeedVector  owner = Blank(ceed, LENGTH), vec = Blank(ceed, LENGTH);
  CeedScalar *memory;

  CeedVectorGetArrayWrite(owner, CEED_MEM_DEVICE, &memory);
  CeedVectorSetArray(vec, CEED_MEM_HOST, CEED_USE_POINTER, *array = memory);
  CeedVectorSetArray(vec, CEED_MEM_DEVICE, CEED_USE_POINTER, memory);
  CeedVectorRestoreArray(owner, &memory);
  return vec;
}

static void TestHostReadWaits(Ceed ceed) {
  CeedScalar       *array;
  const CeedScalar *values;
  CeedVector        x = Unified(ceed, &array);

  for (int round = 1; round <= NUM_ROUNDS; round++) {
    CeedVectorSetValue(x, (CeedScalar)round);
    CeedVectorGetArrayRead(x, CEED_MEM_HOST, &values);
    EXPECT_CLOSE(values[LENGTH - 1], round);
    CeedVectorRestoreArrayRead(x, &values);
  }
}

// The kernel only reads x, so both of its sides stay valid.
static void TestHostWriteWaits(Ceed ceed) {
  CeedScalar *array, *values, norm;
  CeedVector  x = Unified(ceed, &array), y = Filled(ceed, LENGTH, 0);

  for (int round = 0; round < NUM_ROUNDS; round++) {
    CeedVectorSetValue(x, 0);
    CeedVectorSyncArray(x, CEED_MEM_HOST);
    CeedVectorAXPY(y, 1, x);
    if (round == NUM_ROUNDS - 1) CeedVectorTakeArray(x, CEED_MEM_DEVICE, NULL);
    (round % 2 ? CeedVectorGetArray : CeedVectorGetArrayWrite)(x, CEED_MEM_HOST, &values);
    values[LENGTH - 1] = 1;
    CeedVectorRestoreArray(x, &values);
    CeedVectorNorm(y, CEED_NORM_MAX, &norm);
    EXPECT_CLOSE(norm, 0);
  }
}

// The kernel that the context must wait for works on a vector in the same memory.
static void TestContextWaits(Ceed ceed) {
  CeedVector           x = Filled(ceed, LENGTH, 0);
  CeedQFunctionContext ctx;
  CeedScalar          *memory, *data;

  CeedQFunctionContextCreate(ceed, &ctx);
  CeedQFunctionContextSetData(Keep(ctx), CEED_MEM_HOST, CEED_COPY_VALUES, LENGTH * sizeof *data, ValuesOf(x));
  CeedQFunctionContextGetData(ctx, CEED_MEM_DEVICE, &data);
  memory = data;
  CeedQFunctionContextRestoreData(ctx, &data);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_USE_POINTER, LENGTH * sizeof *data, memory);
  CeedVectorSetArray(x, CEED_MEM_DEVICE, CEED_USE_POINTER, memory);
  for (int round = 1; round <= NUM_ROUNDS; round++) {
    CeedQFunctionContextGetData(ctx, CEED_MEM_DEVICE, &data);
    CeedVectorSetValue(x, (CeedScalar)round);
    CeedQFunctionContextRestoreData(ctx, &data);
    CeedQFunctionContextGetDataRead(ctx, CEED_MEM_HOST, &data);
    EXPECT_CLOSE(data[LENGTH - 1], round);
    CeedQFunctionContextRestoreDataRead(ctx, &data);
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestHostReadWaits), TEST(TestHostWriteWaits), TEST(TestContextWaits)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
