// What vectors do alike on every backend: views, refusals and references; and the checks of memcheck.
#include <math.h>

#include "support/test.h"

static const CeedScalar counting[] = {0, 1, 2, 3, 4};

static void TestViewRanges(Ceed ceed) {
  static const struct {
    const char *why;
    CeedSize    start, stop;
    CeedInt     step;
    const char *entries;
  } cases[] = {
      {"a part", 1, 4, 2, "  1\n  3\n  ...\n"},
      {"to the end", 3, -1, 1, "  3\n  4\n"},
      {"past the end", 3, 99, 1, "  3\n  4\n"},
      {"downwards", 4, 1, -2, "  4\n  2\n  ...\n"},
      {"from before the start", -3, 5, 2, "  1\n  3\n"},
      {"from beyond the end", 9, -7, -3, "  3\n  0\n  ...\n"},
      {"from the least index", PTRDIFF_MIN, 5, 4, "  0\n  4\n"},
      {"from the largest index", PTRDIFF_MAX, 0, -2, "  3\n  1\n  ...\n"},
  };
  CeedVector x = VectorOf(ceed, 5, counting);

  for (int i = 0; i < COUNT_OF(cases); i++) {
    char expected[200];

    SetCase("%s", cases[i].why);
    snprintf(expected, sizeof expected, "CeedVector length 5\n  start: %td\n  stop:  %td\n  step:  %d\n%s",
             cases[i].start, cases[i].stop, cases[i].step, cases[i].entries);
    CeedVectorViewRange(x, cases[i].start, cases[i].stop, cases[i].step, NULL, StartCapture());
    EXPECT_STRING(EndCapture(), expected);
  }
  EXPECT_ERROR(CeedVectorViewRange(x, 0, 5, 0, NULL, stdout), CEED_ERROR_MINOR, "step is 0");
  CeedVectorDestroy(&x);
}

static void TestViewFormats(Ceed ceed) {
  static const char *const bad_formats[] = {"%s", "%d", "%g %g", "%*f", "%", "%Lf"};
  CeedVector               x             = VectorOf(ceed, 2, counting);
  CeedInt                  num_tabs;

  CeedVectorView(x, "%+.1lf%%", StartCapture());
  EXPECT_STRING(EndCapture(), "CeedVector length 2\n  +0.0%\n  +1.0%\n");
  CeedVectorSetNumViewTabs(x, 1);
  CeedVectorGetNumViewTabs(x, &num_tabs);
  EXPECT_EQUAL(num_tabs, 1);
  CeedObjectView((CeedObject)x, StartCapture());
  EXPECT_STRING(EndCapture(), "  CeedVector length 2\n      0.00000000\n      1.00000000\n");
  for (int i = 0; i < COUNT_OF(bad_formats); i++) {
    EXPECT_ERROR(CeedVectorView(x, bad_formats[i], stdout), CEED_ERROR_MINOR, "for one double");
  }
  CeedVectorDestroy(&x);
}

static void TestBadArguments(Ceed ceed) {
  CeedVector  x = VectorOf(ceed, 5, counting), y = VectorOf(ceed, 4, counting), z;
  CeedScalar *array, result;

  EXPECT_ERROR(CeedVectorCreate(ceed, -1, &z), CEED_ERROR_UNSUPPORTED, "is -1");
  EXPECT_ERROR(CeedVectorCreate(ceed, PTRDIFF_MAX, &z), CEED_ERROR_UNSUPPORTED, "must be from 0 to");
  EXPECT_ERROR(CeedVectorCreate(ceed, 1, NULL), CEED_ERROR_INCOMPATIBLE, "vec is NULL");
  EXPECT_ERROR(CeedVectorSetValue(NULL, 1), CEED_ERROR_INCOMPATIBLE, "");
  EXPECT_ERROR(CeedVectorAXPY(x, 1, CEED_VECTOR_NONE), CEED_ERROR_INCOMPATIBLE, "x is a placeholder");
  EXPECT_ERROR(CeedVectorCopy(x, y), CEED_ERROR_INCOMPATIBLE, "lengths 5 and 4");
  EXPECT_ERROR(CeedVectorAXPY(x, 1, y), CEED_ERROR_UNSUPPORTED, "lengths 5 and 4");
  EXPECT_ERROR(SumacVectorDot(x, y, &result), CEED_ERROR_DIMENSION, "lengths 5 and 4");
  EXPECT_ERROR(CeedVectorAXPBY(x, 1, 1, x), CEED_ERROR_UNSUPPORTED, "the same vector");
  EXPECT_ERROR(CeedVectorPointwiseMult(x, x, y), CEED_ERROR_UNSUPPORTED, "at least that of w");
  EXPECT_ERROR(CeedVectorSetValueStrided(x, -1, 5, 1, 9), CEED_ERROR_ACCESS, "start is -1");
  EXPECT_ERROR(CeedVectorSetValueStrided(x, 0, 6, 1, 9), CEED_ERROR_ACCESS, "stop is 6");
  EXPECT_ERROR(CeedVectorSetValueStrided(x, 0, -2, 1, 9), CEED_ERROR_ACCESS, "stop is -2");
  EXPECT_ERROR(CeedVectorSetValueStrided(x, 0, 5, 0, 9), CEED_ERROR_ACCESS, "step is 0");
  EXPECT_ERROR(CeedVectorCopyStrided(y, 0, 5, 1, x), CEED_ERROR_ACCESS, "stop is 5");
  EXPECT_ERROR(CeedVectorCopyStrided(y, 3, 2, 1, x), CEED_ERROR_ACCESS, "start is 3");
  EXPECT_ERROR(CeedVectorCopyStrided(y, 0, 4, -1, x), CEED_ERROR_ACCESS, "step is -1");
  EXPECT_ERROR(CeedVectorNorm(x, (CeedNormType)3, &result), CEED_ERROR_MINOR, "type is 3");
  EXPECT_ERROR(CeedVectorGetArray(x, (CeedMemType)2, &array), CEED_ERROR_MINOR, "mem_type is 2");
  EXPECT_ERROR(CeedVectorSetArray(x, CEED_MEM_HOST, (CeedCopyMode)-1, NULL), CEED_ERROR_MINOR, "copy_mode is -1");
  EXPECT_ERROR(CeedVectorGetArray(x, CEED_MEM_DEVICE, &array), CEED_ERROR_BACKEND,
               "Can only provide HOST memory for this backend");
  EXPECT_ERROR(CeedVectorSetArray(x, CEED_MEM_DEVICE, CEED_USE_POINTER, &result), CEED_ERROR_BACKEND,
               "Can only set HOST memory for this backend");
  EXPECT_VECTOR(x, counting);
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&y);
}

static void TestMessagesThatProgramsMatch(Ceed ceed) {
  CeedVector        x = VectorOf(ceed, 5, counting);
  CeedScalar       *array;
  const CeedScalar *read_array;

  EXPECT_ERROR(CeedVectorRestoreArray(x, &array), CEED_ERROR_ACCESS,
               "Cannot restore CeedVector array access, access was not granted");
  CeedVectorGetArray(x, CEED_MEM_HOST, &array);
  EXPECT_ERROR(CeedVectorScale(x, 2), CEED_ERROR_ACCESS, "CeedVectorScale(): Cannot grant CeedVector array access");
  EXPECT_ERROR(CeedVectorGetArrayRead(x, CEED_MEM_HOST, &read_array), CEED_ERROR_ACCESS,
               "Cannot grant CeedVector read-only array access, the access lock is already in use");
  EXPECT_ERROR(CeedVectorSyncArray(x, CEED_MEM_HOST), CEED_ERROR_ACCESS,
               "Cannot sync CeedVector, the access lock is already in use");
  EXPECT_ERROR(CeedVectorDestroy(&x), CEED_ERROR_ACCESS,
               "Cannot destroy CeedVector, the writable access lock is in use");
  CeedVectorRestoreArray(x, &array);
  CeedVectorDestroy(&x);
  EXPECT(!x);
}

static void TestReferences(Ceed ceed) {
  CeedVector x = VectorOf(ceed, 5, counting), copy = CEED_VECTOR_ACTIVE, extra = x;
  Ceed       owner;

  CeedVectorReferenceCopy(x, &copy);
  CeedVectorReferenceCopy(copy, &copy);
  CeedVectorReference(x);
  CeedVectorDestroy(&x);
  CeedObjectDestroy((CeedObject *)&extra);
  EXPECT(!x && !extra);
  EXPECT_VECTOR(copy, counting);
  CeedVectorGetCeed(copy, &owner);
  EXPECT(owner == ceed && CeedVectorReturnCeed(copy) == ceed && !CeedVectorReturnCeed(CEED_VECTOR_NONE));
  CeedDestroy(&owner);
  CeedVectorReferenceCopy(CEED_VECTOR_NONE, &copy);
  EXPECT(copy == CEED_VECTOR_NONE && copy != CEED_VECTOR_ACTIVE);
  CeedObjectDestroy((CeedObject *)&copy);
  CeedObjectDestroy((CeedObject *)&copy);
  EXPECT(!copy);
}

static void TestCreationAllocatesNoValues(Ceed ceed) {
  const CeedSize huge = PTRDIFF_MAX / 16;
  CeedVector     x;
  CeedSize       length;
  bool           has_values;

  CeedVectorCreate(ceed, huge, &x);
  CeedVectorGetLength(x, &length);
  EXPECT_EQUAL(length, huge);
  CeedVectorHasValidArray(x, &has_values);
  EXPECT(!has_values);
  CeedVectorDestroy(&x);
}

static void TestMemcheck(Ceed unused) {
  Ceed              ceed = OpenCeed("/cpu/self/memcheck");
  CeedVector        x    = VectorOf(ceed, 5, counting);
  CeedScalar       *array;
  const CeedScalar *read_array;

  CeedVectorGetArrayWrite(x, CEED_MEM_HOST, &array);
  array[0] = 7;
  CeedVectorRestoreArray(x, &array);
  EXPECT(ValuesOf(x)[0] == 7 && isnan(ValuesOf(x)[4]));
  CeedVectorGetArrayRead(x, CEED_MEM_HOST, &read_array);
  ((CeedScalar *)read_array)[0] = -7;
  EXPECT_ERROR(CeedVectorRestoreArrayRead(x, &read_array), CEED_ERROR_BACKEND, "changed while accessed in read-only");
  CeedVectorSetValue(x, 0);  // The lock is gone all the same.
  CeedVectorDestroy(&x);
  CeedDestroy(&ceed);
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestViewRanges),   TEST(TestViewFormats),
      TEST(TestBadArguments), TEST(TestMessagesThatProgramsMatch),
      TEST(TestReferences),   TEST(TestCreationAllocatesNoValues),
      TEST(TestMemcheck),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
