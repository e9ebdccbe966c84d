// Vector arithmetic and arrays, on every backend. vector_model.c covers the locks and the moves between sides.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

#define VALUES(...) ((const CeedScalar[]){__VA_ARGS__})

static CeedScalar NormOf(CeedVector vec, CeedNormType type) {
  CeedScalar norm;

  CeedVectorNorm(vec, type, &norm);
  return norm;
}

static void TestArithmetic(Ceed ceed) {
  CeedVector x = VectorOf(ceed, 4, VALUES(1, -2, 0, 4)), y = VectorOf(ceed, 4, VALUES(3, 1, 5, -1));
  CeedVector w = VectorOf(ceed, 3, NULL);

  EXPECT_VECTOR(w, VALUES(0, 0, 0));
  CeedVectorAXPY(y, 2, x);
  EXPECT_VECTOR(y, VALUES(5, -3, 5, 7));
  CeedVectorAXPBY(y, -1, 2, x);
  EXPECT_VECTOR(y, VALUES(9, -4, 10, 10));
  CeedVectorScale(y, 0.5);
  EXPECT_VECTOR(y, VALUES(4.5, -2, 5, 5));
  CeedVectorPointwiseMult(w, x, y);
  EXPECT_VECTOR(w, VALUES(4.5, 4, 0));
  CeedVectorPointwiseMult(w, w, w);
  EXPECT_VECTOR(w, VALUES(20.25, 16, 0));
  CeedVectorFilter(y, 4.5);
  EXPECT_VECTOR(y, VALUES(0, 0, 5, 5));
  CeedVectorReciprocal(x);
  EXPECT_VECTOR(x, VALUES(1, -0.5, 0, 0.25));
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&y);
  CeedVectorDestroy(&w);
}

static void TestReductions(Ceed ceed) {
  static const CeedSize lengths[] = {1, 63, 1025, 100003};

  for (int i = 0; i < COUNT_OF(lengths); i++) {
    const CeedScalar *a = RandomArray(lengths[i]), *b = RandomArray(lengths[i]);
    CeedVector        x = VectorOf(ceed, lengths[i], a), y = VectorOf(ceed, lengths[i], b);
    double            sum = 0, squares = 0, largest = 0, products = 0;
    CeedScalar        dot;

    SetCase("length %td", lengths[i]);
    for (CeedSize j = 0; j < lengths[i]; j++) {
      sum += fabs(a[j]);
      squares += (double)a[j] * a[j];
      products += (double)a[j] * b[j];
      largest = fmax(largest, fabs(a[j]));
    }
    EXPECT_CLOSE(NormOf(x, CEED_NORM_1), sum);
    EXPECT_CLOSE(NormOf(x, CEED_NORM_2), sqrt(squares));
    EXPECT_CLOSE(NormOf(x, CEED_NORM_MAX), largest);
    SumacVectorDot(x, y, &dot);
    EXPECT_CLOSE(dot, products);
    CeedVectorDestroy(&x);
    CeedVectorDestroy(&y);
  }
}

static void TestNanSpreads(Ceed ceed) {
  CeedVector y = VectorOf(ceed, 3, VALUES(1, NAN, 3)), x = VectorOf(ceed, 3, VALUES(1, 1, 1));

  for (CeedNormType type = CEED_NORM_1; type <= CEED_NORM_MAX; type++) EXPECT(isnan(NormOf(y, type)));
  CeedVectorAXPBY(y, 1, 0, x);
  EXPECT(isnan(ValuesOf(y)[1]));
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&y);
}

static void TestRanges(Ceed ceed) {
  CeedVector x = VectorOf(ceed, 7, VALUES(0, 1, 2, 3, 4, 5, 6)), y = VectorOf(ceed, 6, NULL);

  CeedVectorCopyStrided(x, 1, 4, 2, y);
  EXPECT_VECTOR(y, VALUES(0, 1, 0, 3, 0, 0));
  CeedVectorCopyStrided(x, 2, -1, 2, y);
  EXPECT_VECTOR(y, VALUES(0, 1, 2, 3, 4, 0));
  CeedVectorSetValueStrided(x, 0, -1, 3, 9);
  CeedVectorSetValueStrided(x, 1, 7, PTRDIFF_MAX, 8);
  CeedVectorSetValueStrided(x, 5, 2, 1, 7);
  EXPECT_VECTOR(x, VALUES(9, 8, 2, 9, 4, 5, 9));
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&y);
}

static void TestCopyOnlyReadsItsSource(Ceed ceed) {
  CeedVector        x = VectorOf(ceed, 2, VALUES(1, 2)), y = VectorOf(ceed, 2, NULL);
  const CeedScalar *held;
  uint64_t          before, after;

  CeedVectorGetState(x, &before);
  CeedVectorGetArrayRead(x, CEED_MEM_HOST, &held);
  CeedVectorCopy(x, y);
  CeedVectorCopy(x, x);
  CeedVectorRestoreArrayRead(x, &held);
  CeedVectorGetState(x, &after);
  EXPECT(after == before);
  EXPECT_VECTOR(x, VALUES(1, 2));
  EXPECT_VECTOR(y, VALUES(1, 2));
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&y);
}

static void TestCopyBetweenContexts(Ceed ceed) {
  const char *resources[] = {"/cpu/self/ref/serial", TestResource()};

  for (int i = 0; i < COUNT_OF(resources); i++) {
    Ceed       other = OpenCeed(resources[i]);
    CeedVector here = VectorOf(ceed, 3, VALUES(1, 2, 3)), there = VectorOf(other, 3, NULL);

    SetCase("%s", resources[i]);
    CeedDestroy(&other);
    CeedVectorScale(here, 2);
    CeedVectorCopy(here, there);
    CeedVectorScale(there, 2);
    EXPECT_VECTOR(there, VALUES(4, 8, 12));
    CeedVectorCopyStrided(there, 0, -1, 2, here);
    EXPECT_VECTOR(here, VALUES(4, 4, 12));
    CeedVectorCopy(there, here);
    EXPECT_VECTOR(here, VALUES(4, 8, 12));
    EXPECT_ERROR(CeedVectorAXPY(here, 1, there), CEED_ERROR_INCOMPATIBLE, "different contexts");
    EXPECT_ERROR(CeedVectorPointwiseMult(here, here, there), CEED_ERROR_INCOMPATIBLE, "different contexts");
    CeedVectorDestroy(&here);
    CeedVectorDestroy(&there);
  }
}

static void TestOwnArrayHandedBack(Ceed ceed) {
  CeedMemType side;

  CeedGetPreferredMemType(ceed, &side);
  for (CeedCopyMode mode = CEED_COPY_VALUES; mode <= CEED_OWN_POINTER; mode++) {
    CeedVector  x = VectorOf(ceed, 2, VALUES(1, 2));
    CeedScalar *array, *own;

    SetCase("%s", CeedCopyModes[mode]);
    CeedVectorGetArray(x, side, &array);
    own = array;
    CeedVectorRestoreArray(x, &array);
    CeedVectorSetArray(x, side, mode, own);
    if (mode == CEED_USE_POINTER) {
      CeedVectorTakeArray(x, side, &array);
      EXPECT(array == own);
      CeedVectorSetArray(x, side, CEED_OWN_POINTER, own);
    }
    CeedVectorScale(x, 3);
    EXPECT_VECTOR(x, VALUES(3, 6));
    CeedVectorDestroy(&x);
  }
}

static void TestNullArrays(Ceed ceed) {
  CeedVector x = VectorOf(ceed, 2, VALUES(1, 2));
  bool       has_values;

  CeedVectorSetArray(x, CEED_MEM_HOST, CEED_COPY_VALUES, NULL);
  EXPECT_VECTOR(x, VALUES(1, 2));
  CeedVectorSetArray(x, CEED_MEM_HOST, CEED_USE_POINTER, NULL);
  CeedVectorSyncArray(x, CEED_MEM_HOST);
  CeedVectorHasValidArray(x, &has_values);
  EXPECT(!has_values);
  CeedVectorSetArray(x, CEED_MEM_HOST, CEED_OWN_POINTER, calloc(2, sizeof(CeedScalar)));
  EXPECT_VECTOR(x, VALUES(0, 0));
  CeedVectorDestroy(&x);
}

// CUDA and HIP clients lend device arrays; all others lend host arrays, and some never ask for the result.
static void TestResultsReachBorrowedHostArrays(Ceed ceed) {
  CeedScalar array[] = {1, 2};
  CeedVector x;

  CeedVectorCreate(ceed, 2, &x);
  CeedVectorSetArray(x, CEED_MEM_HOST, CEED_USE_POINTER, array);
  CeedVectorScale(x, 2);
  if (strstr(TestResource(), "cuda") || strstr(TestResource(), "hip")) CeedVectorSyncArray(x, CEED_MEM_HOST);
  CeedVectorDestroy(&x);
  EXPECT_ARRAY(2, array, VALUES(2, 4));
}

static void TestEmptyVectors(Ceed ceed) {
  CeedVector x, y, full = VectorOf(ceed, 1, VALUES(1));
  CeedScalar unused, *array = &unused, dot = 1;
  bool       flag;

  CeedVectorCreate(ceed, 0, &x);
  CeedVectorCreate(ceed, 0, &y);
  CeedVectorReciprocal(x);
  CeedVectorAXPY(x, 1, y);
  CeedVectorCopyStrided(x, -5, 99, 0, full);
  SumacVectorDot(x, y, &dot);
  EXPECT(dot == 0 && NormOf(x, CEED_NORM_MAX) == 0);
  CeedVectorSetArray(x, CEED_MEM_HOST, CEED_OWN_POINTER, malloc(1));
  for (CeedMemType side = CEED_MEM_HOST; side <= CEED_MEM_DEVICE; side++) {
    CeedVectorSetArray(x, side, CEED_USE_POINTER, &unused);
    CeedVectorHasBorrowedArrayOfType(x, side, &flag);
    EXPECT(!flag);
    CeedVectorGetArray(x, side, &array);
    EXPECT(!array);
    EXPECT_ERROR(CeedVectorSetValue(x, 1), CEED_ERROR_ACCESS, "Cannot grant CeedVector array access, a writer");
    CeedVectorRestoreArray(x, &array);
    array = &unused;
    CeedVectorTakeArray(x, side, &array);
    EXPECT(!array);
  }
  CeedVectorHasValidArray(x, &flag);
  EXPECT(flag);
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&y);
  CeedVectorDestroy(&full);
}

static CeedScalar PooledEntries(Ceed ceed) {
  CeedScalar megabytes;

  CeedGetWorkVectorMemoryUsage(ceed, &megabytes);
  return megabytes * (CeedScalar)1e6 / sizeof(CeedScalar);
}

static void TestWorkVectors(Ceed shared) {
  Ceed       ceed = OpenCeed(TestResource());
  CeedVector small, large, again, stranger = VectorOf(ceed, 1, NULL);
  CeedScalar array[10] = {0};
  bool       is_borrowed;

  CeedGetWorkVector(ceed, 10, &small);
  CeedGetWorkVector(ceed, 30, &large);
  CeedVector small_handle = small, large_handle = large;

  CeedVectorSetArray(small, CEED_MEM_HOST, CEED_USE_POINTER, array);
  CeedVectorSetValue(large, 1);
  CeedRestoreWorkVector(ceed, &small);
  CeedRestoreWorkVector(ceed, &large);
  EXPECT(!small && !large);
  EXPECT_ERROR(CeedRestoreWorkVector(ceed, &large_handle), CEED_ERROR_ACCESS, "not on loan");
  EXPECT_ERROR(CeedRestoreWorkVector(ceed, &stranger), CEED_ERROR_MAJOR, "not a work vector");
  EXPECT_ERROR(CeedGetWorkVector(ceed, -1, &again), CEED_ERROR_UNSUPPORTED, "is -1");
  CeedVectorDestroy(&stranger);

  CeedGetWorkVector(ceed, 5, &again);
  EXPECT(again == small_handle);
  CeedVectorHasBorrowedArrayOfType(again, CEED_MEM_HOST, &is_borrowed);
  EXPECT(!is_borrowed);
  CeedClearWorkVectors(ceed, 30);
  EXPECT_CLOSE(PooledEntries(ceed), 40);
  CeedClearWorkVectors(ceed, 31);
  EXPECT_CLOSE(PooledEntries(ceed), 10);

  // A vector on loan keeps its context alive, like any other.
  CeedDestroy(&ceed);
  CeedVectorSetValue(again, 2);
  EXPECT_CLOSE(NormOf(again, CEED_NORM_1), 20);
  CeedRestoreWorkVector(CeedVectorReturnCeed(again), &again);
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestArithmetic),
      TEST(TestReductions),
      TEST(TestNanSpreads),
      TEST(TestRanges),
      TEST(TestCopyOnlyReadsItsSource),
      TEST(TestCopyBetweenContexts),
      TEST(TestOwnArrayHandedBack),
      TEST(TestNullArrays),
      TEST(TestResultsReachBorrowedHostArrays),
      TEST(TestEmptyVectors),
      TEST(TestWorkVectors),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
