// Every kind of restriction, against the dense matrix that its definition gives.
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

enum { NUM_ELEM = 5, NUM_COMP = 2, NUM_NODES = 11, L_SIZE = 40 };

typedef enum { MAP_ORIGINAL, MAP_UNSIGNED, MAP_UNORIENTED } Map;

typedef struct {
  CeedRestrictionType type;
  CeedInt             num_elem, elem_size, block_size;  // Unblocked if `block_size` is zero.
  CeedInt             strides[3];
  CeedInt            *offsets;
  void               *orientations;
  size_t              offset_bytes, orientation_bytes;
} Description;

static bool IsOnHost(void) { return !strncmp(TestResource(), "/cpu", 4); }

static Description RandomDescription(CeedRestrictionType type, CeedInt num_elem, CeedInt elem_size,
                                     CeedInt block_size) {
  const size_t count = (size_t)num_elem * (size_t)elem_size;
  Description  d     = {.type = type, .num_elem = num_elem, .elem_size = elem_size, .block_size = block_size};

  d.offset_bytes      = count * sizeof(CeedInt);
  d.orientation_bytes = type == CEED_RESTRICTION_ORIENTED        ? count
                        : type == CEED_RESTRICTION_CURL_ORIENTED ? 3 * count
                                                                 : 0;
  d.offsets           = Scratch(count, sizeof(CeedInt));
  d.orientations      = Scratch(3 * count, 1);
  for (size_t i = 0; i < count; i++) d.offsets[i] = RandomBelow(NUM_NODES);
  for (size_t i = 0; i < d.orientation_bytes; i++) {
    ((CeedInt8 *)d.orientations)[i] =
        (CeedInt8)(type == CEED_RESTRICTION_ORIENTED ? RandomBelow(2) : RandomBelow(9) - 4);
  }
  return d;
}

static CeedElemRestriction Create(Ceed ceed, const Description *d, CeedMemType side, CeedCopyMode mode,
                                  const CeedInt *offsets, const void *orientations) {
  const CeedInt       P = d->elem_size, B = d->block_size;
  CeedElemRestriction r;

#define TAIL NUM_COMP, NUM_NODES, L_SIZE, side, mode, offsets
  if (d->type == CEED_RESTRICTION_STRIDED) {
    if (B) CeedElemRestrictionCreateBlockedStrided(ceed, d->num_elem, P, B, NUM_COMP, L_SIZE, d->strides, &r);
    else CeedElemRestrictionCreateStrided(ceed, d->num_elem, P, NUM_COMP, L_SIZE, d->strides, &r);
  } else if (d->type == CEED_RESTRICTION_ORIENTED) {
    if (B) CeedElemRestrictionCreateBlockedOriented(ceed, d->num_elem, P, B, TAIL, orientations, &r);
    else CeedElemRestrictionCreateOriented(ceed, d->num_elem, P, TAIL, orientations, &r);
  } else if (d->type == CEED_RESTRICTION_CURL_ORIENTED) {
    if (B) CeedElemRestrictionCreateBlockedCurlOriented(ceed, d->num_elem, P, B, TAIL, orientations, &r);
    else CeedElemRestrictionCreateCurlOriented(ceed, d->num_elem, P, TAIL, orientations, &r);
  } else {
    if (B) CeedElemRestrictionCreateBlocked(ceed, d->num_elem, P, B, TAIL, &r);
    else CeedElemRestrictionCreate(ceed, d->num_elem, P, TAIL, &r);
  }
#undef TAIL
  return r;
}

// The index of E(e, c, n) in blocks of `B` elements, and then in the whole E-vector of `d`.
static CeedInt BlockedIndex(const Description *d, CeedInt B, CeedInt e, CeedInt c, CeedInt n) {
  return ((e / B * NUM_COMP + c) * d->elem_size + n) * B + e % B;
}

static CeedInt EIndex(const Description *d, CeedInt e, CeedInt c, CeedInt n) {
  if (d->block_size > 1) return BlockedIndex(d, d->block_size, e, c, n);
  return (IsOnHost() ? e * NUM_COMP + c : c * d->num_elem + e) * d->elem_size + n;
}

static CeedInt LIndex(const Description *d, CeedInt e, CeedInt c, CeedInt n) {
  if (d->type != CEED_RESTRICTION_STRIDED) return d->offsets[e * d->elem_size + n] + c * NUM_NODES;
  if (!d->strides[0]) return d->block_size > 1 ? BlockedIndex(d, 1, e, c, n) : EIndex(d, e, c, n);
  return n * d->strides[0] + c * d->strides[1] + e * d->strides[2];
}

static int Coefficient(const Description *d, Map map, CeedInt e, CeedInt n, CeedInt m) {
  const CeedInt8 *bytes = d->orientations;
  int             value = n == m;

  if (map == MAP_UNORIENTED || abs(n - m) > 1) return value;
  if (d->type == CEED_RESTRICTION_ORIENTED && bytes[e * d->elem_size + n]) value = -value;
  if (d->type == CEED_RESTRICTION_CURL_ORIENTED) value = bytes[3 * (e * d->elem_size + n) + 1 + m - n];
  return map == MAP_UNSIGNED ? abs(value) : value;
}

// Compares both directions on the whole restriction, or on one block if `block` is not negative.
static void ExpectMap(CeedElemRestriction rstr, const Description *d, Map map, CeedInt block) {
  Ceed          ceed = CeedElemRestrictionReturnCeed(rstr);
  const CeedInt B = CeedIntMax(d->block_size, 1), first = block < 0 ? 0 : block * B;
  const CeedInt count = block < 0 ? (d->num_elem + B - 1) / B * B : B, e_size = count * NUM_COMP * d->elem_size;
  CeedScalar   *u = RandomArray(L_SIZE + 1), *w = RandomArray(e_size), *gathered = Scratch((size_t)e_size, sizeof *u);
  CeedVector    l_vec = VectorOf(ceed, L_SIZE + 1, u), w_vec = VectorOf(ceed, e_size, w), e_vec;
  CeedScalar   *summed  = ValuesOf(l_vec);
  CeedRequest   request = (CeedRequest)u;

  for (CeedInt i = 0; i < 3 * e_size; i++) {
    const CeedInt n = i / 3 % d->elem_size, m = n - 1 + i % 3;
    const CeedInt c = i / (3 * d->elem_size) % NUM_COMP, slot = i / (3 * d->elem_size * NUM_COMP);

    if (m < 0 || m == d->elem_size) continue;
    const CeedInt e        = CeedIntMin(first + slot, d->num_elem - 1),
                  row      = block < 0 ? EIndex(d, slot, c, n) : BlockedIndex(d, B, slot, c, n);
    const CeedScalar entry = (CeedScalar)Coefficient(d, map, e, n, m);

    gathered[row] += entry * u[LIndex(d, e, c, m)];
    if (first + slot < d->num_elem) summed[LIndex(d, e, c, m)] += entry * w[row];
  }
  CeedVectorCreate(ceed, e_size, &e_vec);
  if (block < 0) {
    CeedElemRestrictionApply(rstr, CEED_NOTRANSPOSE, l_vec, e_vec, &request);
    CeedElemRestrictionApply(rstr, CEED_TRANSPOSE, w_vec, l_vec, CEED_REQUEST_ORDERED);
  } else {
    CeedElemRestrictionApplyBlock(rstr, block, CEED_NOTRANSPOSE, l_vec, e_vec, &request);
    CeedElemRestrictionApplyBlock(rstr, block, CEED_TRANSPOSE, w_vec, l_vec, NULL);
  }
  EXPECT(!request && !CeedRequestWait(&request));
  EXPECT_VECTOR(e_vec, gathered);
  EXPECT_VECTOR(l_vec, summed);
  CeedVectorDestroy(&l_vec);
  CeedVectorDestroy(&w_vec);
  CeedVectorDestroy(&e_vec);
}

static void ExpectMultiplicity(CeedElemRestriction rstr, const Description *d) {
  CeedVector mult                 = RandomVector(CeedElemRestrictionReturnCeed(rstr), L_SIZE + 2);
  CeedScalar expected[L_SIZE + 2] = {0};

  for (CeedInt i = 0; i < d->num_elem * NUM_COMP * d->elem_size; i++) {
    expected[LIndex(d, i % d->num_elem, i / d->num_elem % NUM_COMP, i / d->num_elem / NUM_COMP)]++;
  }
  CeedElemRestrictionGetMultiplicity(rstr, mult);
  EXPECT_VECTOR(mult, expected);
  CeedVectorDestroy(&mult);
}

static void ExpectAllMaps(Ceed ceed, const Description *d) {
  CeedElemRestriction rstr = Create(ceed, d, CEED_MEM_HOST, CEED_COPY_VALUES, d->offsets, d->orientations);
  CeedInt             num_blocks;

  for (Map map = MAP_ORIGINAL; map <= MAP_UNORIENTED; map++) {
    CeedElemRestriction copy;
    CeedRestrictionType type;

    SetCase("type %d, size %d, block size %d, map %d", d->type, d->elem_size, d->block_size, map);
    CeedElemRestrictionGetType(rstr, &type);
    EXPECT_EQUAL(type, d->type);
    CeedElemRestrictionGetNumBlocks(rstr, &num_blocks);
    ExpectMap(rstr, d, map, -1);
    ExpectMap(rstr, d, map, 1);
    ExpectMap(rstr, d, map, num_blocks - 1);
    ExpectMultiplicity(rstr, d);
    // Each copy is made from the one before, and outlives it.
    if (map == MAP_ORIGINAL) CeedElemRestrictionCreateUnsignedCopy(rstr, &copy);
    else CeedElemRestrictionCreateUnorientedCopy(rstr, &copy);
    CeedElemRestrictionDestroy(&rstr);
    rstr = copy;
  }
  CeedElemRestrictionDestroy(&rstr);
}

static void TestMaps(Ceed ceed) {
  for (CeedRestrictionType type = CEED_RESTRICTION_STANDARD; type <= CEED_RESTRICTION_STRIDED; type++) {
    for (CeedInt block_size = 0; block_size <= 3; block_size++) {
      for (CeedInt elem_size = 1; elem_size <= 4; elem_size += 3) {
        Description d = RandomDescription(type, NUM_ELEM, elem_size, block_size);

        ExpectAllMaps(ceed, &d);
        if (type != CEED_RESTRICTION_STRIDED) continue;
        memcpy(d.strides, (CeedInt[]){NUM_COMP, 1, 3 * NUM_COMP}, sizeof d.strides);  // Neighbours overlap.
        ExpectAllMaps(ceed, &d);
      }
    }
  }
}

// A device sorts the sums of whole batches of elements, and needs no atomic ones where no two nodes coincide.
static void TestSortedAndExclusiveSums(Ceed ceed) {
  for (CeedRestrictionType type = CEED_RESTRICTION_STANDARD; type <= CEED_RESTRICTION_CURL_ORIENTED; type++) {
    const Description many = RandomDescription(type, 150, 7, 0), apart = RandomDescription(type, NUM_ELEM, 2, 0);

    for (CeedInt i = 0; i < NUM_ELEM * 2; i++) apart.offsets[i] = 3 * i % NUM_NODES;
    ExpectAllMaps(ceed, &many);
    ExpectAllMaps(ceed, &apart);
  }
}

// These elements fit in a block's registers, but not in the 32 KB of shared memory that small devices have.
static void TestLargeElements(Ceed ceed) {
  const Description d = RandomDescription(CEED_RESTRICTION_CURL_ORIENTED, 2, 2500, 0);

  ExpectAllMaps(ceed, &d);
}

// Puts bytes on `side`, as the storage of a new vector: the API has no other way to get device memory.
static const void *Stage(Ceed ceed, CeedMemType side, const void *data, size_t bytes, CeedVector *holder) {
  const size_t      length = bytes / sizeof(CeedScalar) + 1;
  const CeedScalar *array;

  *holder = VectorOf(ceed, (CeedSize)length, memcpy(Scratch(length, sizeof(CeedScalar)), data, bytes));
  CeedVectorGetArrayRead(*holder, side, &array);
  const void *staged = array;

  CeedVectorRestoreArrayRead(*holder, &array);
  return staged;
}

static void ExpectArraySource(Ceed ceed, CeedMemType side, CeedCopyMode mode) {
  const Description d          = RandomDescription(CEED_RESTRICTION_CURL_ORIENTED, NUM_ELEM, 4, 0);
  CeedVector        holders[2] = {NULL};
  const void       *given[]    = {d.offsets, d.orientations};
  const size_t      bytes[]    = {d.offset_bytes, d.orientation_bytes};
  const CeedInt    *offsets;
  const CeedInt8   *orientations;

  SetCase("%s, %s", CeedMemTypes[side], CeedCopyModes[mode]);
  for (int i = 0; i < 2; i++) {
    given[i] = mode == CEED_OWN_POINTER ? memcpy(malloc(bytes[i]), given[i], bytes[i])
                                        : Stage(ceed, side, given[i], bytes[i], &holders[i]);
  }
  CeedElemRestriction rstr = Create(ceed, &d, side, mode, given[0], given[1]);

  for (int i = 0; i < 2 && mode == CEED_COPY_VALUES; i++) CeedVectorSetValue(holders[i], 0);
  ExpectMap(rstr, &d, MAP_ORIGINAL, -1);
  CeedElemRestrictionGetOffsets(rstr, side, &offsets);
  EXPECT((offsets == given[0]) == (mode != CEED_COPY_VALUES));  // Used in place.
  CeedElemRestrictionGetCurlOrientations(rstr, CEED_MEM_HOST, &orientations);
  EXPECT(!memcmp(orientations, d.orientations, d.orientation_bytes));
  CeedElemRestrictionRestoreOffsets(rstr, &offsets);
  CeedElemRestrictionRestoreCurlOrientations(rstr, &orientations);
  CeedElemRestrictionDestroy(&rstr);
  for (int i = 0; i < 2; i++) CeedVectorDestroy(&holders[i]);
}

static void TestArraySources(Ceed ceed) {
  static const CeedInt beyond[] = {0, 2};
  CeedMemType          side;
  CeedElemRestriction  rstr;
  CeedVector           holder;

  for (CeedCopyMode mode = CEED_COPY_VALUES; mode <= CEED_OWN_POINTER; mode++)
    ExpectArraySource(ceed, CEED_MEM_HOST, mode);
  CeedGetPreferredMemType(ceed, &side);
  ExpectArraySource(ceed, side, CEED_COPY_VALUES);
  ExpectArraySource(ceed, side, CEED_USE_POINTER);
  const CeedInt *offsets = Stage(ceed, side, beyond, sizeof beyond, &holder);

  EXPECT_ERROR(CeedElemRestrictionCreate(ceed, 1, 2, 1, 1, 2, side, CEED_USE_POINTER, offsets, &rstr),
               CEED_ERROR_BACKEND, "offsets[1] is 2");
  CeedVectorDestroy(&holder);
}

static void TestLayouts(Ceed ceed) {
  for (CeedInt block_size = 0; block_size <= 2; block_size += 2) {
    const Description   d    = RandomDescription(CEED_RESTRICTION_STRIDED, NUM_ELEM, 4, block_size);
    CeedElemRestriction rstr = Create(ceed, &d, CEED_MEM_HOST, CEED_COPY_VALUES, NULL, NULL);
    CeedInt             e_layout[3], l_layout[3];

    CeedElemRestrictionGetELayout(rstr, e_layout);
    CeedElemRestrictionGetLLayout(rstr, l_layout);
    EXPECT(e_layout[0] == 1 && e_layout[1] == LIndex(&d, 0, 1, 0) && e_layout[2] == LIndex(&d, 1, 0, 0));
    EXPECT(!memcmp(e_layout, l_layout, sizeof e_layout));
    CeedElemRestrictionDestroy(&rstr);
  }
}

// Three points, none and one, with two components.
static const CeedInt point_offsets[] = {4, 7, 7, 8, 3, 0, 2, 1};

static void TestAtPoints(Ceed ceed) {
  static const CeedScalar counting[] = {0, 1, 2, 3, 4, 5, 6, 7}, doubled[] = {0, 2, 4, 6, 8, 10, 12, 14};
  static const CeedScalar host[]   = {6, 0, 4, 7, 1, 5, 2, 3, -1, -1, -1, -1};
  static const CeedScalar device[] = {6, 0, 4, 0, 0, 0, 2, 2, 2, 7, 1, 5, 1, 1, 1, 3, 3, 3};
  CeedElemRestriction     rstr;
  CeedVector              l_vec = VectorOf(ceed, 8, counting), e_vec;
  CeedSize                e_size, start;

  CeedElemRestrictionCreateAtPoints(ceed, 3, 4, 2, 8, CEED_MEM_HOST, CEED_USE_POINTER, point_offsets, &rstr);
  CeedElemRestrictionGetEVectorSize(rstr, &e_size);
  EXPECT_EQUAL(e_size, IsOnHost() ? COUNT_OF(host) : COUNT_OF(device));
  CeedElemRestrictionGetAtPointsElementOffset(rstr, 1, &start);
  EXPECT_EQUAL(start, IsOnHost() ? 6 : 3);
  CeedElemRestrictionCreateVector(rstr, NULL, &e_vec);
  CeedVectorSetValue(e_vec, -1);
  CeedElemRestrictionApply(rstr, CEED_NOTRANSPOSE, l_vec, e_vec, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(e_vec, IsOnHost() ? host : device);
  CeedElemRestrictionApply(rstr, CEED_TRANSPOSE, e_vec, l_vec, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(l_vec, doubled);

  CeedVectorScale(l_vec, 0.5);
  for (CeedInt e = 0; e < 3; e++) {
    CeedElemRestrictionApplyAtPointsInElement(rstr, e, CEED_NOTRANSPOSE, l_vec, e_vec, CEED_REQUEST_IMMEDIATE);
    if (e == 0) EXPECT_ARRAY(6, ValuesOf(e_vec), host);
    CeedElemRestrictionApplyAtPointsInElement(rstr, e, CEED_TRANSPOSE, e_vec, l_vec, CEED_REQUEST_IMMEDIATE);
  }
  EXPECT_VECTOR(l_vec, doubled);
  CeedElemRestrictionGetMultiplicity(rstr, l_vec);
  EXPECT_VECTOR(l_vec, (const CeedScalar[]){1, 1, 1, 1, 1, 1, 1, 1});
  CeedVectorDestroy(&l_vec);
  CeedVectorDestroy(&e_vec);
  CeedElemRestrictionDestroy(&rstr);
}

static void TestNoElements(Ceed ceed) {
  CeedElemRestriction rstrs[3];

  CeedElemRestrictionCreateOriented(ceed, 0, 2, 2, 1, 3, CEED_MEM_HOST, CEED_COPY_VALUES, NULL, NULL, &rstrs[0]);
  CeedElemRestrictionCreateBlockedStrided(ceed, 0, 2, 4, 1, 3, CEED_STRIDES_BACKEND, &rstrs[1]);
  CeedElemRestrictionCreateAtPoints(ceed, 0, 0, 2, 3, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedInt[]){1}, &rstrs[2]);
  for (int i = 0; i < COUNT_OF(rstrs); i++) {
    CeedVector l_vec, e_vec;
    CeedSize   length;
    uint64_t   state;

    CeedElemRestrictionCreateVector(rstrs[i], &l_vec, &e_vec);
    CeedVectorGetLength(e_vec, &length);
    EXPECT_EQUAL(length, 0);
    CeedElemRestrictionApply(rstrs[i], CEED_NOTRANSPOSE, l_vec, e_vec, CEED_REQUEST_IMMEDIATE);
    CeedElemRestrictionApply(rstrs[i], CEED_TRANSPOSE, e_vec, l_vec, CEED_REQUEST_IMMEDIATE);
    CeedVectorGetState(l_vec, &state);
    EXPECT(state == 0);
    CeedVectorDestroy(&l_vec);
    CeedVectorDestroy(&e_vec);
    CeedElemRestrictionDestroy(&rstrs[i]);
  }
}

static void TestVectorsOfAnotherContext(Ceed ceed) {
  Ceed                host = OpenCeed("/cpu/self/ref/serial");
  CeedVector          u = VectorOf(ceed, 2, (CeedScalar[]){1, 2}), v = VectorOf(host, 2, NULL);
  CeedElemRestriction on_host, here;

  CeedElemRestrictionCreate(host, 1, 2, 1, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedInt[]){1, 0}, &on_host);
  CeedElemRestrictionCreate(ceed, 1, 2, 1, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedInt[]){1, 0}, &here);
  CeedVectorScale(u, 2);
  CeedElemRestrictionApply(on_host, CEED_NOTRANSPOSE, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, (const CeedScalar[]){4, 2});
  if (!IsOnHost()) {
    EXPECT_ERROR(CeedElemRestrictionApply(here, CEED_NOTRANSPOSE, u, v, NULL), CEED_ERROR_INCOMPATIBLE, "another Ceed");
  }
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  CeedElemRestrictionDestroy(&on_host);
  CeedElemRestrictionDestroy(&here);
  CeedDestroy(&host);
}

static void TestVectorsOfATwinContext(Ceed ceed) {
  Ceed                twin = OpenCeed(TestResource());
  CeedVector          u = VectorOf(twin, 2, (CeedScalar[]){1, 2}), v = VectorOf(ceed, 2, NULL);
  CeedElemRestriction swap;

  CeedElemRestrictionCreate(ceed, 1, 2, 1, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedInt[]){1, 0}, &swap);
  CeedElemRestrictionApply(swap, CEED_NOTRANSPOSE, u, v, NULL);
  EXPECT_VECTOR(v, (const CeedScalar[]){2, 1});
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  CeedElemRestrictionDestroy(&swap);
  CeedDestroy(&twin);
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestMaps),
      TEST(TestSortedAndExclusiveSums),
      TEST(TestLargeElements),
      TEST(TestArraySources),
      TEST(TestLayouts),
      TEST(TestAtPoints),
      TEST(TestNoElements),
      TEST(TestVectorsOfAnotherContext),
      TEST(TestVectorsOfATwinContext),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
