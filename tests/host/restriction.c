// What restrictions do alike on every backend: refusals, getters and views; and indices past 2^31.
#define _DEFAULT_SOURCE  // For MAP_ANONYMOUS and MAP_NORESERVE.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "support/small_operator.h"

#define COPIED CEED_MEM_HOST, CEED_COPY_VALUES

// The value that a getter gives.
#define EXPECT_GIVES(getter, rstr, type, expected) \
  do {                                             \
    type value;                                    \
    getter(rstr, &value);                          \
    EXPECT_EQUAL(value, expected);                 \
  } while (0)

static const CeedInt chain[]  = {0, 1, 1, 2, 2, 3};
static const CeedInt points[] = {3, 6, 7, 3, 0, 2, 1};

static void TestBadSizes(Ceed ceed) {
  static const struct {
    const char *part;
    CeedInt     num_elem, elem_size, block_size, num_comp, comp_stride;
    CeedSize    l_size;
    int         code;
  } cases[] = {
      {"num_elem is -1", -1, 2, 1, 1, 1, 4, CEED_ERROR_DIMENSION},
      {"elem_size is 0", 3, 0, 1, 1, 1, 4, CEED_ERROR_DIMENSION},
      {"block_size is 0", 3, 2, 0, 1, 1, 4, CEED_ERROR_DIMENSION},
      {"num_comp is 0", 3, 2, 1, 0, 1, 4, CEED_ERROR_DIMENSION},
      {"comp_stride is 0", 3, 2, 1, 2, 0, 8, CEED_ERROR_DIMENSION},
      {"l_size is -1", 0, 2, 1, 1, 1, -1, CEED_ERROR_DIMENSION},
      {"E-vector of more than", INT32_MAX, INT32_MAX, 1, INT32_MAX, 1, 4, CEED_ERROR_DIMENSION},
      {"offsets[5] is 3", 3, 2, 1, 1, 1, 3, CEED_ERROR_BACKEND},
      {"offsets[5] is 3", 3, 2, 1, 2, 4, 7, CEED_ERROR_BACKEND},
      {"comp_stride is 2147483647", 3, 2, 1, 4, INT32_MAX, INT32_MAX, CEED_ERROR_BACKEND},
  };
  CeedElemRestriction rstr = NULL;

  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedElemRestrictionCreateBlocked(ceed, cases[i].num_elem, cases[i].elem_size, cases[i].block_size,
                                                  cases[i].num_comp, cases[i].comp_stride, cases[i].l_size, COPIED,
                                                  chain, &rstr),
                 cases[i].code, cases[i].part);
  }
  EXPECT(!rstr);
}

static void TestBadArrays(Ceed ceed) {
  CeedElemRestriction r;
  CeedInt            *owned = malloc(sizeof *owned);

  *owned = -1;
  EXPECT_ERROR(CeedElemRestrictionCreate(ceed, 1, 1, 1, 1, 4, CEED_MEM_HOST, CEED_OWN_POINTER, owned, &r),
               CEED_ERROR_BACKEND, "offsets[0] is -1");
  free(owned);  // A failed call leaves it ours.
  EXPECT_ERROR(CeedElemRestrictionCreate(ceed, 3, 2, 1, 1, 4, COPIED, NULL, &r), CEED_ERROR_BACKEND, "offsets is NULL");
  EXPECT_ERROR(CeedElemRestrictionCreateOriented(ceed, 3, 2, 1, 1, 4, COPIED, chain, NULL, &r), CEED_ERROR_BACKEND,
               "orients is NULL");
  EXPECT_ERROR(CeedElemRestrictionCreate(ceed, 3, 2, 1, 1, 4, CEED_MEM_DEVICE, CEED_USE_POINTER, chain, &r),
               CEED_ERROR_BACKEND, "HOST memory");
  EXPECT_ERROR(CeedElemRestrictionCreateStrided(ceed, 3, 2, 1, 5, CEED_STRIDES_BACKEND, &r), CEED_ERROR_DIMENSION,
               "l_size is 5");
  EXPECT_ERROR(CeedElemRestrictionCreateStrided(ceed, 3, 2, 1, 7, (CeedInt[]){1, 0, 3}, &r), CEED_ERROR_BACKEND,
               "reach index 7");
  EXPECT_ERROR(CeedElemRestrictionCreateStrided(ceed, 3, 2, 1, 6, (CeedInt[]){-1, 0, 2}, &r), CEED_ERROR_BACKEND,
               "reach index -1");
  EXPECT_ERROR(CeedElemRestrictionCreateStrided(ceed, 3, 2, 1, 6, NULL, &r), CEED_ERROR_INCOMPATIBLE,
               "strides is NULL");
}

static void TestBadPoints(Ceed ceed) {
  static const struct {
    const char *part;
    CeedInt     num_points, l_size, offsets[5];
    int         code;
  } cases[] = {
      {"num_points is -1", -1, 4, {3, 4, 5, 0, 1}, CEED_ERROR_DIMENSION},
      {"sum must be below", INT32_MAX - 1, 4, {3, 4, 5, 0, 1}, CEED_ERROR_DIMENSION},
      {"l_size is 3", 2, 3, {3, 4, 5, 0, 1}, CEED_ERROR_DIMENSION},
      {"must be 3 and 5", 2, 4, {0, 1, 2, 0, 1}, CEED_ERROR_BACKEND},
      {"offsets[2] is 5", 2, 4, {3, 6, 5, 0, 1}, CEED_ERROR_BACKEND},
      {"offsets[4] is 2", 2, 5, {3, 4, 5, 0, 2}, CEED_ERROR_BACKEND},
  };
  CeedElemRestriction r;

  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedElemRestrictionCreateAtPoints(ceed, 2, cases[i].num_points, 2, cases[i].l_size, COPIED,
                                                   cases[i].offsets, &r),
                 cases[i].code, cases[i].part);
  }
}

static void TestBadApplies(Ceed ceed) {
  CeedElemRestriction r;
  CeedVector          u = RandomVector(ceed, 8), short_vec = RandomVector(ceed, 3), unset;
  const CeedScalar   *held;

  CeedElemRestrictionCreateBlocked(ceed, 3, 2, 2, 1, 0, 4, COPIED, chain, &r);
  CeedVectorCreate(ceed, 8, &unset);
  EXPECT_ERROR(CeedElemRestrictionApply(r, CEED_NOTRANSPOSE, short_vec, u, NULL), CEED_ERROR_DIMENSION,
               "u has length 3");
  EXPECT_ERROR(CeedElemRestrictionApply(r, CEED_NOTRANSPOSE, u, short_vec, NULL), CEED_ERROR_DIMENSION, "at least 8");
  EXPECT_ERROR(CeedElemRestrictionApply(r, CEED_NOTRANSPOSE, u, u, NULL), CEED_ERROR_INCOMPATIBLE, "the same vector");
  EXPECT_ERROR(CeedElemRestrictionApply(r, CEED_TRANSPOSE, u, unset, NULL), CEED_ERROR_BACKEND, "no valid data");
  EXPECT_ERROR(CeedElemRestrictionApply(r, (CeedTransposeMode)2, u, unset, NULL), CEED_ERROR_MINOR, "t_mode is 2");
  EXPECT_ERROR(CeedElemRestrictionApplyBlock(r, -1, CEED_NOTRANSPOSE, u, unset, NULL), CEED_ERROR_DIMENSION, "is -1");
  EXPECT_ERROR(CeedElemRestrictionApplyBlock(r, 2, CEED_NOTRANSPOSE, u, unset, NULL), CEED_ERROR_DIMENSION, "is 2");
  EXPECT_ERROR(CeedElemRestrictionApplyAtPointsInElement(r, 0, CEED_NOTRANSPOSE, u, unset, NULL),
               CEED_ERROR_UNSUPPORTED, "not at points");
  EXPECT_ERROR(CeedElemRestrictionGetMultiplicity(r, short_vec), CEED_ERROR_DIMENSION, "mult has length 3");
  CeedElemRestrictionApplyBlock(r, 1, CEED_NOTRANSPOSE, u, unset, NULL);  // Both are longer than they need be.
  CeedVectorGetArrayRead(unset, CEED_MEM_HOST, &held);
  EXPECT(held[0] == ValuesOf(u)[2] && held[3] == ValuesOf(u)[3]);
  EXPECT_ERROR(CeedElemRestrictionApply(r, CEED_NOTRANSPOSE, u, unset, NULL), CEED_ERROR_ACCESS, "a reader holds it");
  CeedVectorRestoreArrayRead(unset, &held);
  CeedVectorDestroy(&u);  // Fails if a lock was left.
  CeedVectorDestroy(&short_vec);
  CeedVectorDestroy(&unset);
  CeedElemRestrictionDestroy(&r);
}

static void TestBlockedArrays(Ceed ceed) {
  static const bool   signs[] = {1, 0, 0, 0, 0, 1};
  CeedInt8           *rows    = malloc(18);
  CeedElemRestriction r;
  const CeedInt      *offsets;
  const bool         *orients;
  const CeedInt8     *curl_orients;

  CeedElemRestrictionCreateBlockedOriented(ceed, 3, 2, 2, 1, 1, 4, COPIED, chain, signs, &r);
  CeedElemRestrictionGetOffsets(r, CEED_MEM_HOST, &offsets);
  CeedElemRestrictionGetOrientations(r, CEED_MEM_HOST, &orients);
  CeedElemRestrictionGetCurlOrientations(r, CEED_MEM_HOST, &curl_orients);
  EXPECT(!memcmp(offsets, (CeedInt[]){0, 1, 1, 2, 2, 2, 3, 3}, 8 * sizeof *offsets));
  EXPECT(!memcmp(orients, (bool[]){1, 0, 0, 0, 0, 0, 1, 1}, 8 * sizeof *orients));
  EXPECT(!curl_orients);
  CeedElemRestrictionRestoreOffsets(r, &offsets);
  CeedElemRestrictionRestoreOrientations(r, &orients);
  EXPECT(!offsets && !orients);
  EXPECT_ERROR(CeedElemRestrictionDestroy(&r), CEED_ERROR_ACCESS,
               "Cannot destroy CeedElemRestriction, a process has read access to the offset data");
  CeedElemRestrictionRestoreCurlOrientations(r, &curl_orients);
  EXPECT_ERROR(CeedElemRestrictionRestoreOffsets(r, &offsets), CEED_ERROR_ACCESS, "not granted");
  EXPECT_ERROR(CeedElemRestrictionGetOffsets(r, CEED_MEM_DEVICE, &offsets), CEED_ERROR_BACKEND, "HOST memory");
  CeedElemRestrictionDestroy(&r);

  for (CeedInt8 i = 0; i < 18; i++) rows[i] = i;
  CeedElemRestrictionCreateBlockedCurlOriented(ceed, 3, 2, 2, 1, 1, 4, CEED_MEM_HOST, CEED_OWN_POINTER,
                                               memcpy(malloc(sizeof chain), chain, sizeof chain), rows, &r);
  CeedElemRestrictionGetCurlOrientations(r, CEED_MEM_HOST, &curl_orients);
  for (int i = 0; i < 24; i++) EXPECT_EQUAL(curl_orients[i], 6 * CeedIntMin(i / 12 * 2 + i % 2, 2) + i / 2 % 6);
  CeedElemRestrictionRestoreCurlOrientations(r, &curl_orients);
  CeedElemRestrictionDestroy(&r);
}

static void ExpectView(CeedElemRestriction r, const char *expected) {
  CeedElemRestrictionView(r, StartCapture());
  EXPECT_STRING(EndCapture(), expected);
}

static void TestGettersWithOffsets(Ceed ceed) {
  static const CeedInt8 rows[18] = {0};
  CeedElemRestriction   r, copy = CEED_ELEMRESTRICTION_NONE;
  CeedInt               three[3];
  CeedSize              flops;
  Ceed                  owner;

  CeedElemRestrictionCreateCurlOriented(ceed, 3, 2, 2, 4, 9, COPIED, chain, rows, &r);
  CeedElemRestrictionReferenceCopy(r, &copy);
  CeedElemRestrictionReference(r);
  CeedElemRestrictionDestroy(&copy);
  EXPECT_GIVES(CeedElemRestrictionGetNumElements, r, CeedInt, 3);
  EXPECT_GIVES(CeedElemRestrictionGetElementSize, r, CeedInt, 2);
  EXPECT_GIVES(CeedElemRestrictionGetNumComponents, r, CeedInt, 2);
  EXPECT_GIVES(CeedElemRestrictionGetCompStride, r, CeedInt, 4);
  EXPECT_GIVES(CeedElemRestrictionGetLVectorSize, r, CeedSize, 9);
  EXPECT_GIVES(CeedElemRestrictionGetEVectorSize, r, CeedSize, 12);
  EXPECT_GIVES(CeedElemRestrictionGetBlockSize, r, CeedInt, 1);
  EXPECT_GIVES(CeedElemRestrictionIsStrided, r, bool, false);
  EXPECT_GIVES(CeedElemRestrictionIsAtPoints, r, bool, false);
  for (CeedTransposeMode t_mode = CEED_NOTRANSPOSE; t_mode <= CEED_TRANSPOSE; t_mode++) {
    CeedElemRestrictionGetFlopsEstimate(r, t_mode, &flops);
    EXPECT_EQUAL(flops, t_mode == CEED_TRANSPOSE ? 72 : 60);
  }
  EXPECT_ERROR(CeedElemRestrictionGetStrides(r, three), CEED_ERROR_MINOR, "only a strided one");
  EXPECT_ERROR(CeedElemRestrictionGetNumPoints(r, three), CEED_ERROR_INCOMPATIBLE, "not at points");
  CeedElemRestrictionGetCeed(r, &owner);
  EXPECT(owner == ceed);
  CeedDestroy(&owner);
  ExpectView(r, "CeedElemRestriction from (9, 2) to 3 elements with 2 nodes each and component stride 4\n");
  copy = r;
  CeedElemRestrictionDestroy(&copy);
  CeedElemRestrictionDestroy(&r);
}

static void TestGettersWithStrides(Ceed ceed) {
  CeedElemRestriction r;
  CeedInt             strides[3];

  CeedElemRestrictionCreateBlockedStrided(ceed, 3, 2, 2, 1, 6, (CeedInt[]){1, 2, 2}, &r);
  EXPECT_GIVES(CeedElemRestrictionHasBackendStrides, r, bool, false);
  EXPECT_GIVES(CeedElemRestrictionGetCompStride, r, CeedInt, 0);
  EXPECT_GIVES(CeedElemRestrictionGetNumBlocks, r, CeedInt, 2);
  CeedElemRestrictionSetNumViewTabs(r, 1);
  EXPECT_GIVES(CeedElemRestrictionGetNumViewTabs, r, CeedInt, 1);
  ExpectView(r, "  Blocked CeedElemRestriction from (6, 1) to 3 elements with 2 nodes each and strides [1, 2, 2]\n");
  CeedElemRestrictionDestroy(&r);

  CeedElemRestrictionCreateStrided(ceed, 1, 1 << 16, 1 << 16, (CeedSize)1 << 32, (CeedInt[]){0, 0, 0}, &r);
  EXPECT_GIVES(CeedElemRestrictionHasBackendStrides, r, bool, true);
  EXPECT_GIVES(CeedElemRestrictionGetEVectorSize, r, CeedSize, (CeedSize)1 << 32);
  CeedElemRestrictionGetStrides(r, strides);
  EXPECT(!strides[0] && !strides[1] && !strides[2]);
  EXPECT_ERROR(CeedElemRestrictionGetELayout(r, strides), CEED_ERROR_DIMENSION, "CeedInt cannot hold");
  CeedElemRestrictionDestroy(&r);
}

static void TestGettersAtPoints(Ceed ceed) {
  CeedElemRestriction r, same, shuffled, plain;
  CeedInt             count, most;
  CeedSize            start;
  bool                are_compatible;

  CeedElemRestrictionCreateAtPoints(ceed, 2, 4, 2, 8, COPIED, points, &r);
  CeedElemRestrictionCreateAtPoints(ceed, 2, 4, 1, 4, COPIED, points, &same);
  CeedElemRestrictionCreateAtPoints(ceed, 2, 4, 2, 8, COPIED, (CeedInt[]){3, 6, 7, 3, 0, 1, 2}, &shuffled);
  CeedElemRestrictionCreate(ceed, 3, 2, 1, 1, 4, COPIED, chain, &plain);
  EXPECT_GIVES(CeedElemRestrictionGetElementSize, r, CeedInt, 0);
  EXPECT_GIVES(CeedElemRestrictionGetCompStride, r, CeedInt, 1);
  EXPECT_GIVES(CeedElemRestrictionGetNumPoints, r, CeedInt, 4);
  EXPECT_GIVES(CeedElemRestrictionGetMinPointsInElement, r, CeedInt, 1);
  EXPECT_GIVES(CeedElemRestrictionGetMaxPointsInElement, r, CeedInt, 3);
  CeedElemRestrictionGetMinMaxPointsInElement(r, NULL, &most);
  CeedElemRestrictionGetNumPointsInElement(r, 1, &count);
  EXPECT(most == 3 && count == 1);
  EXPECT_ERROR(CeedElemRestrictionGetNumPointsInElement(r, 2, &count), CEED_ERROR_DIMENSION, "elem is 2");
  EXPECT_ERROR(CeedElemRestrictionGetAtPointsElementOffset(r, -1, &start), CEED_ERROR_DIMENSION, "elem is -1");
  CeedElemRestrictionAtPointsAreCompatible(r, same, &are_compatible);
  EXPECT(are_compatible);
  CeedElemRestrictionAtPointsAreCompatible(r, shuffled, &are_compatible);
  EXPECT(!are_compatible);
  EXPECT_ERROR(CeedElemRestrictionAtPointsAreCompatible(r, plain, &are_compatible), CEED_ERROR_UNSUPPORTED, "not at");
  ExpectView(r, "CeedElemRestriction at points from (8, 2) to 2 elements with a maximum of 3 points on an element\n");
  CeedElemRestrictionDestroy(&r);
  CeedElemRestrictionDestroy(&same);
  CeedElemRestrictionDestroy(&shuffled);
  CeedElemRestrictionDestroy(&plain);
}

// Adds the three large-indexed entries to a short vector, and that back to them.
static void ExpectOperatorsToReach(CeedElemRestriction rstr, CeedVector l_vec) {
  Ceed    ceed = CeedElemRestrictionReturnCeed(rstr);
  CeedInt num_elem;

  CeedElemRestrictionGetNumElements(rstr, &num_elem);
  const Binding far = {rstr}, near = {Separate(ceed, num_elem, 1, 3 / num_elem)};
  CeedVector    vec = Blank(ceed, 3);

  CeedOperatorApply(OPERATOR(ceed, Gallery(ceed, "Identity"), .in = {far}, .out = {near}), l_vec, vec, NULL);
  EXPECT_VECTOR(vec, SCALARS(2, 2, 6));
  CeedOperatorApplyAdd(OPERATOR(ceed, Gallery(ceed, "Identity"), .in = {near}, .out = {far}), vec, l_vec, NULL);
}

// The L-vector spans 2^31 + 1 entries, of which only three pages are ever accessible.
static void ExpectLargeIndices(Ceed ceed) {
  enum { STRIDE = 1 << 30 };
  const CeedSize      length = 2 * (CeedSize)STRIDE + 1;
  const size_t        bytes  = (size_t)length * sizeof(CeedScalar);
  CeedScalar         *array  = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CeedElemRestriction rstrs[2];
  CeedVector          l_vec, e_vec = VectorOf(ceed, 3, NULL);

  EXPECT(array != MAP_FAILED);
  for (CeedSize i = 0; i < length; i += STRIDE) EXPECT(!mprotect(array + i, sizeof *array, PROT_READ | PROT_WRITE));
  CeedElemRestrictionCreateStrided(ceed, 3, 1, 1, length, (CeedInt[]){1, 1, STRIDE}, &rstrs[0]);
  CeedElemRestrictionCreate(ceed, 1, 1, 3, STRIDE, length, COPIED, chain, &rstrs[1]);
  CeedVectorCreate(ceed, length, &l_vec);
  CeedVectorSetArray(l_vec, CEED_MEM_HOST, CEED_USE_POINTER, array);
  for (int i = 0; i < COUNT_OF(rstrs); i++) {
    CeedVectorSetValueStrided(l_vec, 0, -1, STRIDE, 1);
    CeedVectorSetValueStrided(l_vec, length - 1, length, 1, 3);
    CeedElemRestrictionApply(rstrs[i], CEED_NOTRANSPOSE, l_vec, e_vec, CEED_REQUEST_IMMEDIATE);
    EXPECT_VECTOR(e_vec, (const CeedScalar[]){1, 1, 3});
    CeedElemRestrictionApply(rstrs[i], CEED_TRANSPOSE, e_vec, l_vec, CEED_REQUEST_IMMEDIATE);
    EXPECT(array[0] == 2 && array[STRIDE] == 2 && array[length - 1] == 6);
    ExpectOperatorsToReach(rstrs[i], l_vec);
    EXPECT(array[0] == 4 && array[STRIDE] == 4 && array[length - 1] == 12);
    CeedElemRestrictionDestroy(&rstrs[i]);
  }
  CeedVectorDestroy(&l_vec);
  CeedVectorDestroy(&e_vec);
  munmap(array, bytes);
}

static void TestLargeIndices(Ceed ceed) {
  Ceed tuned = OpenCeed("/cpu/self");

  ExpectLargeIndices(ceed);
  ExpectLargeIndices(tuned);
  CeedDestroy(&tuned);
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestBadSizes),           TEST(TestBadArrays),       TEST(TestBadPoints),
      TEST(TestBadApplies),         TEST(TestBlockedArrays),   TEST(TestGettersWithOffsets),
      TEST(TestGettersWithStrides), TEST(TestGettersAtPoints), TEST(TestLargeIndices),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
