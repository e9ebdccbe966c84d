// Bases and restrictions that are applied by themselves, against the reference backend, for each instruction set.
#include <pthread.h>

#include "cpu/instruction_sets.h"
#include "support/random_space.h"

// Runs `check` on seeded cases. Each gets the backend under test and the reference, in that order.
static void ForEachCase(int num_cases, void (*check)(const Ceed *ceeds, int seed)) {
  for (int set = 0; set < COUNT_OF(instruction_sets); set++) {
    Ceed ceeds[] = {OpenCapped(instruction_sets[set]), OpenCeed("/cpu/self/ref/serial")};

    for (int seed = set * num_cases; seed < (set + 1) * num_cases; seed++) {
      SetCase("%s, seed %d", instruction_sets[set], seed);
      Seed(seed);
      check(ceeds, seed);
      FreeScratch();
    }
    for (int k = 0; k < 2; k++) CeedDestroy(&ceeds[k]);
  }
}

// The inputs of one call. Both backends get vectors of exactly the length that the call needs.
typedef struct {
  CeedTransposeMode t_mode;
  CeedSize          u_length, v_length;
  const CeedScalar *u, *v;
} Arrays;

static Arrays DrawArrays(CeedTransposeMode t_mode, CeedSize from_length, CeedSize to_length) {
  const CeedSize u_length = t_mode == CEED_TRANSPOSE ? to_length : from_length;
  const CeedSize v_length = from_length + to_length - u_length;

  return (Arrays){t_mode, u_length, v_length, RandomArray(u_length), RandomArray(v_length)};
}

// Compares the two backends' results, and destroys the vectors. Kernels work in place, but must keep the input.
static void Finish(CeedVector *u, CeedVector *v) {
  EXPECT_VECTOR(v[0], ValuesOf(v[1]));
  EXPECT_VECTOR(u[0], ValuesOf(u[1]));
  for (int k = 0; k < 2; k++) CeedVectorDestroy(&u[k]), CeedVectorDestroy(&v[k]);
}

// Makes the same random basis on both backends.
static void DrawSpaces(const Ceed *ceeds, int seed, BasisKind kind, Domain *domain, Space *spaces) {
  const bool    is_tensor = IsTensorKind(kind);
  const CeedInt dim = 1 + RandomBelow(3), most = !is_tensor ? 30 : dim == 3 ? 7 : 9;
  const CeedInt P = (kind == GAUSS || kind == LOBATTO ? 2 : 1) + RandomBelow(most);
  const CeedInt Q = kind == LOBATTO && RandomBelow(2) ? P : 2 + RandomBelow(most), num_comp = 1 + RandomBelow(4);

  *domain = (Domain){dim, Q, 1, .num_points = is_tensor ? IntegerPower(Q, dim) : Q};
  for (int k = 0; k < 2; k++) {
    Seed(seed);
    spaces[k] = SpaceDraw(domain, (SpaceCase){kind, P, num_comp, .layout = BACKEND_STRIDES});
    SpaceCreateObjects(ceeds[k], &spaces[k]);
  }
}

static void CheckBasisCall(const Ceed *ceeds, const Space *spaces, CeedInt num_elem, CeedEvalMode mode, int kind) {
  const CeedSize rows   = mode == CEED_EVAL_WEIGHT ? 1 : spaces->spec.num_comp * SpaceNumDirections(spaces, mode);
  const Arrays   arrays = DrawArrays(kind ? CEED_TRANSPOSE : CEED_NOTRANSPOSE,
                                   (CeedSize)num_elem * spaces->spec.num_comp * spaces->elem_size,
                                   rows * num_elem * spaces->domain->num_points);
  CeedVector u[2], v[2];

  for (int k = 0; k < 2; k++) {
    u[k] = VectorOf(ceeds[k], arrays.u_length, arrays.u), v[k] = VectorOf(ceeds[k], arrays.v_length, arrays.v);
    (kind == 2 ? CeedBasisApplyAdd : CeedBasisApply)(spaces[k].basis, num_elem, arrays.t_mode, mode, u[k], v[k]);
  }
  Finish(u, v);
}

// A count of elements, which is often of whole vectors. A few are too many for one batch.
static CeedInt DrawCount(const Space *space) {
  const CeedInt size  = space->elem_size + space->domain->num_points;
  const CeedInt count = 1 + RandomBelow(size > 100 ? 20 : RandomBelow(2) ? 40 : 300);

  if (IsTensorKind(space->spec.basis) && size > 200 && !RandomBelow(40))
    return count + (8 << 20) / (size * (CeedInt)sizeof(CeedScalar));
  return RandomBelow(3) ? count : (count + 15) / 16 * 16;
}

// One basis takes several counts of elements in turn.
static void CheckBasis(const Ceed *ceeds, int seed) {
  const BasisKind    kind       = GAUSS + seed % (DENSE_HCURL - GAUSS + 1);
  const CeedEvalMode derivative = kind == DENSE_HDIV    ? CEED_EVAL_DIV
                                  : kind == DENSE_HCURL ? CEED_EVAL_CURL
                                                        : CEED_EVAL_GRAD;
  Domain             domain;
  Space              spaces[2];

  DrawSpaces(ceeds, seed, kind, &domain, spaces);
  for (int call = 0; call < 12; call++) {
    const CeedInt num_elem = call < 6 ? 1 + RandomBelow(2) : DrawCount(spaces);

    CheckBasisCall(ceeds, spaces, num_elem, call % 2 ? derivative : CEED_EVAL_INTERP, call % 3);
  }
  CheckBasisCall(ceeds, spaces, 1 + RandomBelow(9), CEED_EVAL_WEIGHT, 0);
  for (int k = 0; k < 2; k++) SpaceDestroy(&spaces[k]);
}

static void CheckBasisAtPoints(const Ceed *ceeds, int seed) {
  Domain domain;
  Space  spaces[2];

  DrawSpaces(ceeds, seed, seed % 2 ? GAUSS : ASYMMETRIC, &domain, spaces);
  for (int call = 0; call < 12; call++) {
    const CeedEvalMode mode     = call % 2 ? CEED_EVAL_GRAD : CEED_EVAL_INTERP;
    const CeedInt      count    = 1 + RandomBelow(call < 6 ? 20 : 300);
    const CeedSize     num_comp = spaces->spec.num_comp, x_length = (CeedSize)count * domain.dim;
    const Arrays       arrays = DrawArrays(call % 3 ? CEED_TRANSPOSE : CEED_NOTRANSPOSE, num_comp * spaces->elem_size,
                                     num_comp * count * SpaceNumDirections(spaces, mode));
    const CeedScalar  *coordinates = RandomArray(x_length);
    CeedVector         u[2], v[2];

    for (int k = 0; k < 2; k++) {
      CeedVector x = VectorOf(ceeds[k], x_length, coordinates);

      u[k] = VectorOf(ceeds[k], arrays.u_length, arrays.u), v[k] = VectorOf(ceeds[k], arrays.v_length, arrays.v);
      (call % 3 == 2 ? CeedBasisApplyAddAtPoints : CeedBasisApplyAtPoints)(spaces[k].basis, 1, &count, arrays.t_mode,
                                                                           mode, x, u[k], v[k]);
      CeedVectorDestroy(&x);
    }
    Finish(u, v);
  }
  for (int k = 0; k < 2; k++) SpaceDestroy(&spaces[k]);
}

// A blocked restriction with the map of `space`. A tridiagonal one may be its unsigned copy.
static CeedElemRestriction Blocked(Ceed ceed, const Space *space, CeedInt block_size, bool is_unsigned) {
  const CeedInt       num_elem = space->domain->num_elem, size = space->elem_size, num_comp = space->spec.num_comp;
  const CeedInt       by_component[] = {1, num_elem * size, size};
  bool               *flips          = Scratch((size_t)num_elem * size, sizeof *flips);
  CeedElemRestriction rstr = NULL, copy = NULL;

  for (CeedInt i = 0; i < num_elem * size; i++) flips[i] = space->transforms[3 * i + 1] < 0;
  if (!space->offsets) {
    CeedElemRestrictionCreateBlockedStrided(ceed, num_elem, size, block_size, num_comp, space->l_size,
                                            is_unsigned ? by_component : space->strides, &rstr);
  } else if (space->spec.orientation == UNORIENTED) {
    CeedElemRestrictionCreateBlocked(ceed, num_elem, size, block_size, num_comp, space->comp_stride, space->l_size,
                                     CEED_MEM_HOST, CEED_COPY_VALUES, space->offsets, &rstr);
  } else if (space->spec.orientation == SIGNS) {
    CeedElemRestrictionCreateBlockedOriented(ceed, num_elem, size, block_size, num_comp, space->comp_stride,
                                             space->l_size, CEED_MEM_HOST, CEED_COPY_VALUES, space->offsets, flips,
                                             &rstr);
  } else {
    CeedElemRestrictionCreateBlockedCurlOriented(ceed, num_elem, size, block_size, num_comp, space->comp_stride,
                                                 space->l_size, CEED_MEM_HOST, CEED_COPY_VALUES, space->offsets,
                                                 space->transforms, &rstr);
  }
  if (!is_unsigned || space->spec.orientation != TRIDIAGONAL) return rstr;
  CeedElemRestrictionCreateUnsignedCopy(rstr, &copy);
  CeedElemRestrictionDestroy(&rstr);
  return copy;
}

// Applies the whole restriction if `block` is negative.
static void CheckRestrictionCall(const Ceed *ceeds, const Space *spaces, CeedTransposeMode t_mode, CeedInt block,
                                 CeedSize e_size) {
  const Arrays arrays = DrawArrays(t_mode, spaces->l_size, e_size);
  CeedVector   u[2], v[2];

  for (int k = 0; k < 2; k++) {
    u[k] = VectorOf(ceeds[k], arrays.u_length, arrays.u), v[k] = VectorOf(ceeds[k], arrays.v_length, arrays.v);
    if (block < 0) CeedElemRestrictionApply(spaces[k].rstr, t_mode, u[k], v[k], CEED_REQUEST_IMMEDIATE);
    else if (spaces->spec.layout == AT_POINTS)
      CeedElemRestrictionApplyAtPointsInElement(spaces[k].rstr, block, t_mode, u[k], v[k], CEED_REQUEST_IMMEDIATE);
    else CeedElemRestrictionApplyBlock(spaces[k].rstr, block, t_mode, u[k], v[k], CEED_REQUEST_IMMEDIATE);
  }
  Finish(u, v);
}

static void CheckRestriction(const Ceed *ceeds, int seed) {
  static const CeedInt block_sizes[] = {1, 1, 1, 3, 8, 16};
  const Layout         layout        = seed % (AT_POINTS + 1);
  const CeedInt        block_size    = layout == AT_POINTS ? 1 : block_sizes[RandomBelow(COUNT_OF(block_sizes))];
  const bool           is_unsigned   = RandomBelow(2);
  Domain               domain        = {1, 1, .num_elem = 1 + RandomBelow(70)};
  SpaceCase            spec          = {NO_BASIS, .num_comp = 1 + RandomBelow(7), layout, .numbering = REPEATING};
  Space                spaces[2];
  CeedSize             e_size;

  domain.num_points = 1 + RandomBelow(40);
  if (layout <= SEPARATE) spec.orientation = RandomBelow(TRIDIAGONAL + 1);
  if (layout == AT_POINTS) DomainScatterPoints(&domain, false);
  spaces[0] = spaces[1] = SpaceDraw(&domain, spec);
  for (int k = 0; k < 2; k++) {
    SpaceCreateObjects(ceeds[k], &spaces[k]);
    if (layout == AT_POINTS) continue;
    CeedElemRestrictionDestroy(&spaces[k].rstr);
    spaces[k].rstr = Blocked(ceeds[k], &spaces[k], block_size, is_unsigned);
  }
  CeedElemRestrictionGetEVectorSize(spaces->rstr, &e_size);
  for (int t_mode = CEED_NOTRANSPOSE; t_mode <= CEED_TRANSPOSE; t_mode++) {
    const CeedInt block = layout == AT_POINTS ? 0 : RandomBelow(domain.num_elem) / block_size;

    CheckRestrictionCall(ceeds, spaces, t_mode, -1, e_size);
    CheckRestrictionCall(ceeds, spaces, t_mode, block, (CeedSize)block_size * spec.num_comp * SpaceNumNodes(spaces, 0));
  }
  for (int k = 0; k < 2; k++) SpaceDestroy(&spaces[k]);
}

static void TestBases(Ceed ceed) { ForEachCase(56, CheckBasis); }
static void TestBasesAtPoints(Ceed ceed) { ForEachCase(40, CheckBasisAtPoints); }
static void TestRestrictions(Ceed ceed) { ForEachCase(300, CheckRestriction); }

enum { NUM_CALLERS = 4, NUM_ROUNDS = 300, NUM_ELEM = 9, NUM_NODES = 27, NUM_VALUES = 3 * 64 };

typedef struct {
  CeedBasis  basis;
  CeedVector u, between, v;
} Caller;

static void *AddRounds(void *argument) {
  const Caller *caller = argument;

  for (int round = 0; round < NUM_ROUNDS; round++) {
    CeedBasisApply(caller->basis, NUM_ELEM, CEED_NOTRANSPOSE, CEED_EVAL_GRAD, caller->u, caller->between);
    CeedBasisApplyAdd(caller->basis, NUM_ELEM, CEED_TRANSPOSE, CEED_EVAL_GRAD, caller->between, caller->v);
  }
  return NULL;
}

// The threads make the basis's first calls too.
static void TestThreadsShareBasis(Ceed ceed) {
  Caller    callers[NUM_CALLERS];
  pthread_t threads[NUM_CALLERS];
  CeedBasis basis;

  CeedBasisCreateTensorH1Lagrange(ceed, 3, 1, 3, 4, CEED_GAUSS, &basis);
  for (int t = 0; t < NUM_CALLERS; t++) {
    const CeedSize length = (CeedSize)NUM_ELEM * NUM_NODES;

    callers[t] = (Caller){basis, Keep(RandomVector(ceed, length)),
                          Keep(RandomVector(ceed, (CeedSize)NUM_ELEM * NUM_VALUES)), Keep(RandomVector(ceed, length))};
    CeedVectorSetValue(callers[t].v, 0);
  }
  for (int t = 0; t < NUM_CALLERS; t++) EXPECT(!pthread_create(&threads[t], NULL, AddRounds, &callers[t]));
  for (int t = 0; t < NUM_CALLERS; t++) pthread_join(threads[t], NULL);
  for (int t = 0; t < NUM_CALLERS; t++) {
    const CeedScalar *together = ValuesOf(callers[t].v);

    CeedVectorSetValue(callers[t].v, 0);
    AddRounds(&callers[t]);
    EXPECT_VECTOR(callers[t].v, together);
  }
  CeedBasisDestroy(&basis);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestBases), TEST(TestBasesAtPoints), TEST(TestRestrictions), TEST(TestThreadsShareBasis)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
