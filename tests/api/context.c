// QFunction contexts: data, locks, the destroy callback and labelled fields.
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

typedef struct {
  double  time[2];
  int32_t count;
  bool    is_set;
} Settings;

static CeedQFunctionContext ContextOf(Ceed ceed, CeedCopyMode copy_mode, Settings *settings) {
  CeedQFunctionContext ctx;

  CeedQFunctionContextCreate(ceed, &ctx);
  CeedQFunctionContextRegisterDouble(ctx, "time", offsetof(Settings, time), 2, "start and end");
  CeedQFunctionContextRegisterInt32(ctx, "count", offsetof(Settings, count), 1, NULL);
  CeedQFunctionContextRegisterBoolean(ctx, "is set", offsetof(Settings, is_set), 1, "");
  if (settings) CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, copy_mode, sizeof *settings, settings);
  return ctx;
}

static CeedContextFieldLabel LabelOf(CeedQFunctionContext ctx, const char *name) {
  CeedContextFieldLabel label;

  CeedQFunctionContextGetFieldLabel(ctx, name, &label);
  return label;
}

static uint64_t StateOf(CeedQFunctionContext ctx) {
  uint64_t state;

  CeedQFunctionContextGetState(ctx, &state);
  return state;
}

static void TestCopyModes(Ceed ceed) {
  Settings             mine = {.count = 3}, *data, *owned = calloc(1, sizeof *owned);
  CeedQFunctionContext ctx = ContextOf(ceed, CEED_USE_POINTER, &mine);
  bool                 answer;
  size_t               size;

  CeedQFunctionContextGetData(ctx, CEED_MEM_HOST, &data);
  EXPECT(data == &mine && StateOf(ctx) == 3);
  CeedQFunctionContextRestoreData(ctx, &data);
  EXPECT(!data && StateOf(ctx) == 4);
  CeedQFunctionContextHasBorrowedDataOfType(ctx, CEED_MEM_HOST, &answer);
  EXPECT(answer);
  CeedQFunctionContextTakeData(ctx, CEED_MEM_HOST, &data);
  CeedQFunctionContextHasValidData(ctx, &answer);
  CeedQFunctionContextGetContextSize(ctx, &size);
  EXPECT(data == &mine && !answer && size == sizeof mine);
  EXPECT_ERROR(CeedQFunctionContextGetDataRead(ctx, CEED_MEM_HOST, &data), CEED_ERROR_BACKEND, "no data");
  EXPECT_ERROR(CeedQFunctionContextTakeData(ctx, CEED_MEM_HOST, NULL), CEED_ERROR_BACKEND, "no data");

  // A copy must not go into memory that was lent before, and may come from the storage that it replaces.
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_USE_POINTER, sizeof mine, &mine);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof mine, &(Settings){.count = 8});
  EXPECT_EQUAL(mine.count, 3);
  EXPECT_ERROR(CeedQFunctionContextTakeData(ctx, CEED_MEM_HOST, NULL), CEED_ERROR_BACKEND, "CEED_USE_POINTER");
  owned->count = 5;
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_OWN_POINTER, sizeof *owned, owned);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_OWN_POINTER, sizeof *owned, owned);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof *owned, owned);
  EXPECT_ERROR(CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, 8, NULL), CEED_ERROR_INCOMPATIBLE,
               "data is NULL");
  EXPECT_ERROR(CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, PTRDIFF_MAX, &mine), CEED_ERROR_MAJOR,
               "memory");
  CeedQFunctionContextGetDataRead(ctx, CEED_MEM_HOST, &data);
  EXPECT_EQUAL(data->count, 5);
  CeedQFunctionContextRestoreDataRead(ctx, &data);
  CeedQFunctionContextDestroy(&ctx);
}

static void TestDeviceMemory(Ceed ceed) {
  CeedQFunctionContext from = ContextOf(ceed, CEED_COPY_VALUES, &(Settings){.count = 7});
  CeedQFunctionContext to   = ContextOf(ceed, CEED_COPY_VALUES, NULL);
  Settings            *data;

  if (!strncmp(TestResource(), "/cpu", 4)) {
    EXPECT_ERROR(CeedQFunctionContextGetData(from, CEED_MEM_DEVICE, &data), CEED_ERROR_BACKEND,
                 "Can only provide HOST memory for this backend");
    EXPECT_ERROR(CeedQFunctionContextTakeData(from, CEED_MEM_DEVICE, &data), CEED_ERROR_BACKEND,
                 "Can only set HOST memory for this backend");
  } else {
    CeedQFunctionContextGetDataRead(from, CEED_MEM_DEVICE, &data);
    CeedQFunctionContextSetData(to, CEED_MEM_DEVICE, CEED_COPY_VALUES, sizeof *data, data);
    CeedQFunctionContextRestoreDataRead(from, &data);
    CeedQFunctionContextGetDataRead(to, CEED_MEM_HOST, &data);
    EXPECT_EQUAL(data->count, 7);
    CeedQFunctionContextRestoreDataRead(to, &data);
  }
  CeedQFunctionContextDestroy(&from);
  CeedQFunctionContextDestroy(&to);
}

static void TestLocks(Ceed ceed) {
  Settings             mine = {0}, *held, *other;
  CeedQFunctionContext ctx  = ContextOf(ceed, CEED_USE_POINTER, &mine);

  EXPECT_ERROR(CeedQFunctionContextRestoreData(ctx, &held), CEED_ERROR_MINOR, "not granted");
  EXPECT_ERROR(CeedQFunctionContextRestoreDataRead(ctx, &held), CEED_ERROR_MINOR, "not granted");
  CeedQFunctionContextGetDataRead(ctx, CEED_MEM_HOST, &held);
  EXPECT_ERROR(
      CeedQFunctionContextGetData(ctx, CEED_MEM_HOST, &other), CEED_ERROR_MINOR,
      "CeedQFunctionContextGetData(): Cannot grant CeedQFunctionContext data access, a process has read access");
  EXPECT_ERROR(CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, 1, &mine), CEED_ERROR_MINOR, "read");
  EXPECT_ERROR(CeedQFunctionContextTakeData(ctx, CEED_MEM_HOST, NULL), CEED_ERROR_MINOR, "read");
  CeedQFunctionContextRestoreDataRead(ctx, &held);
  CeedQFunctionContextGetData(ctx, CEED_MEM_HOST, &held);
  EXPECT_ERROR(CeedQFunctionContextGetDataRead(ctx, CEED_MEM_HOST, &other), CEED_ERROR_MINOR, "lock is in use");
  EXPECT_ERROR(CeedQFunctionContextDestroy(&ctx), CEED_ERROR_MINOR, "Cannot destroy");
  CeedQFunctionContextRestoreData(ctx, &held);
  CeedQFunctionContextDestroy(&ctx);
  EXPECT(!ctx);
}

static int destroyed_total;

static int AddToTotal(void *data) {
  const int count = ((Settings *)data)->count;

  destroyed_total += count;
  return count < 0 ? CEED_ERROR_ACCESS : 0;
}

static void TestDestroyCallback(Ceed ceed) {
  CeedQFunctionContext                ctx = ContextOf(ceed, CEED_COPY_VALUES, NULL), copy = NULL;
  CeedQFunctionContextDataDestroyUser callback;
  CeedMemType                         mem_type;
  Settings                            mine = {.count = -1};

  EXPECT_ERROR(CeedQFunctionContextSetDataDestroy(ctx, CEED_MEM_HOST, NULL), CEED_ERROR_MINOR, "NULL");
  CeedQFunctionContextSetDataDestroy(ctx, CEED_MEM_HOST, AddToTotal);
  CeedQFunctionContextGetDataDestroy(ctx, &mem_type, &callback);
  EXPECT(mem_type == CEED_MEM_HOST && callback == AddToTotal);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_USE_POINTER, sizeof mine, &mine);
  EXPECT_EQUAL(destroyed_total, 0);
  EXPECT_ERROR(CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof mine, &mine), CEED_ERROR_ACCESS,
               "callback returned 5");
  CeedQFunctionContextTakeData(ctx, CEED_MEM_HOST, NULL);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof mine, &(Settings){.count = 11});
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof mine, &(Settings){.count = 100});
  CeedQFunctionContextReferenceCopy(ctx, &copy);
  CeedQFunctionContextDestroy(&ctx);
  CeedQFunctionContextReference(ctx = copy);
  CeedQFunctionContextDestroy(&ctx);
  EXPECT_EQUAL(destroyed_total, 10);
  CeedQFunctionContextDestroy(&copy);
  EXPECT_EQUAL(destroyed_total, 110);
}

static void TestOwnDataLentBack(Ceed ceed) {
  CeedQFunctionContext ctx = Keep(ContextOf(ceed, CEED_COPY_VALUES, &(Settings){.count = 3}));
  Settings            *data, *own;

  CeedQFunctionContextGetData(ctx, CEED_MEM_HOST, &data);
  own = data;
  CeedQFunctionContextRestoreData(ctx, &data);
  for (int i = 0; i < 2; i++) CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_USE_POINTER, sizeof *own, own);
  CeedQFunctionContextGetDataRead(ctx, CEED_MEM_HOST, &data);
  EXPECT(data == own && data->time[0] == 0 && data->count == 3);
  CeedQFunctionContextRestoreDataRead(ctx, &data);
}

static void TestCallbackFailsInsideAnOperator(Ceed ceed) {
  CeedQFunctionContext ctx = ContextOf(ceed, CEED_COPY_VALUES, &(Settings){.count = -1});
  CeedQFunction        qf;
  CeedOperator         term, sum;

  CeedQFunctionContextSetDataDestroy(ctx, CEED_MEM_HOST, AddToTotal);
  CeedQFunctionCreateInteriorByName(ceed, "MassApply", &qf);
  CeedQFunctionSetContext(qf, ctx);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &term);
  CeedOperatorCreateComposite(ceed, &sum);
  CeedOperatorCompositeAddSub(sum, term);
  CeedQFunctionContextDestroy(&ctx);
  CeedQFunctionDestroy(&qf);
  CeedOperatorDestroy(&term);
  EXPECT_ERROR(CeedOperatorDestroy(&sum), CEED_ERROR_ACCESS, "callback returned 5");
  EXPECT(!sum);
}

static void TestFields(Ceed ceed) {
  Settings              mine = {0};
  CeedQFunctionContext  ctx  = ContextOf(ceed, CEED_USE_POINTER, &mine);
  CeedContextFieldLabel time = LabelOf(ctx, "time"), count = LabelOf(ctx, "count"), is_set = LabelOf(ctx, "is set");
  const double         *times;
  const int32_t        *counts;
  const bool           *flags;
  size_t                num_values;

  CeedQFunctionContextSetDouble(ctx, time, (double[]){1, 2});
  CeedQFunctionContextSetInt32(ctx, count, &(int32_t){4});
  CeedQFunctionContextSetBoolean(ctx, is_set, &(bool){true});
  EXPECT(mine.time[1] == 2 && mine.count == 4 && mine.is_set && StateOf(ctx) == 8);
  CeedQFunctionContextGetInt32Read(ctx, count, &num_values, &counts);
  CeedQFunctionContextGetBooleanRead(ctx, is_set, &num_values, &flags);
  CeedQFunctionContextGetDoubleRead(ctx, time, &num_values, &times);
  EXPECT(times == mine.time && counts == &mine.count && flags == &mine.is_set && num_values == 2);
  // Equal values are no change, so readers are no obstacle.
  CeedQFunctionContextSetGeneric(ctx, count, CEED_CONTEXT_FIELD_INT32, &(int32_t){4});
  EXPECT_EQUAL(StateOf(ctx), 8);
  EXPECT_ERROR(CeedQFunctionContextSetInt32(ctx, count, &(int32_t){5}), CEED_ERROR_MINOR, "read access");
  CeedQFunctionContextRestoreDoubleRead(ctx, time, &times);
  CeedQFunctionContextRestoreInt32Read(ctx, count, &counts);
  CeedQFunctionContextRestoreBooleanRead(ctx, is_set, &flags);
  EXPECT(!times && !counts && !flags);
  CeedQFunctionContextGetGenericRead(ctx, count, CEED_CONTEXT_FIELD_INT32, &num_values, &counts);
  EXPECT_EQUAL(*counts, 4);
  CeedQFunctionContextRestoreGenericRead(ctx, count, CEED_CONTEXT_FIELD_INT32, &counts);
  CeedQFunctionContextDestroy(&ctx);
}

static void TestRefusedFields(Ceed ceed) {
  CeedQFunctionContext ctx       = ContextOf(ceed, CEED_COPY_VALUES, &(Settings){0});
  double               values[2] = {1, 2};

  EXPECT(!LabelOf(ctx, "Time"));
  EXPECT_ERROR(CeedQFunctionContextRegisterInt32(ctx, "time", 0, 1, ""), CEED_ERROR_UNSUPPORTED, "unique");
  EXPECT_ERROR(CeedQFunctionContextSetDouble(ctx, NULL, values), CEED_ERROR_UNSUPPORTED, "NULL");
  EXPECT_ERROR(CeedQFunctionContextSetDouble(ctx, LabelOf(ctx, "count"), values), CEED_ERROR_UNSUPPORTED, "int32");
  CeedQFunctionContextRegisterDouble(ctx, "past the end", sizeof(Settings) - 8, 2, "");
  CeedQFunctionContextRegisterDouble(ctx, "wraps around", 8, SIZE_MAX / 8, "");
  EXPECT_ERROR(CeedQFunctionContextSetDouble(ctx, LabelOf(ctx, "past the end"), values), CEED_ERROR_DIMENSION, "24");
  EXPECT_ERROR(CeedQFunctionContextSetDouble(ctx, LabelOf(ctx, "wraps around"), values), CEED_ERROR_DIMENSION, "24");
  CeedQFunctionContextDestroy(&ctx);
}

static void TestDescriptions(Ceed ceed) {
  CeedQFunctionContext         ctx = ContextOf(ceed, CEED_COPY_VALUES, &(Settings){0});
  const CeedContextFieldLabel *labels;
  const char                  *name, *description;
  size_t                       offset, num_values;
  CeedContextFieldType         type;
  CeedInt                      count, num_tabs;
  Ceed                         owner;

  CeedQFunctionContextGetAllFieldLabels(ctx, &labels, &count);
  EXPECT(count == 3 && labels[1] == LabelOf(ctx, "count"));
  CeedContextFieldLabelGetDescription(labels[0], &name, &offset, &num_values, &description, &type);
  EXPECT_STRING(name, "time");
  EXPECT_STRING(description, "start and end");
  EXPECT(offset == 0 && num_values == 2 && type == CEED_CONTEXT_FIELD_DOUBLE);
  CeedQFunctionContextSetNumViewTabs(ctx, 1);
  CeedQFunctionContextGetNumViewTabs(ctx, &num_tabs);
  CeedQFunctionContextView(ctx, StartCapture());
  EXPECT_STRING(EndCapture(),
                "  CeedQFunctionContext\n    Context Data Size: 24\n    Labeled double field: time\n"
                "    Labeled int32 field: count\n    Labeled bool field: is set\n");
  CeedQFunctionContextGetCeed(ctx, &owner);
  EXPECT(num_tabs == 1 && owner == ceed && CeedQFunctionContextReturnCeed(ctx) == ceed);
  CeedDestroy(&owner);
  CeedQFunctionContextDestroy(&ctx);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestCopyModes),       TEST(TestDeviceMemory),    TEST(TestLocks),
                        TEST(TestDestroyCallback), TEST(TestOwnDataLentBack), TEST(TestCallbackFailsInsideAnOperator),
                        TEST(TestFields),          TEST(TestRefusedFields),   TEST(TestDescriptions)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
