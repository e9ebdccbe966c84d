// Checks every size that has a kernel of its own, and the neighbouring sizes, against the reference backend with each
// instruction set.
#include <stdlib.h>
#include <string.h>

#include "cpu/instruction_sets.h"
#include "support/random_operator.h"

static const char *PlanOf(CeedOperator op) {
  SumacOperatorViewPlan(op, StartCapture());
  return EndCapture();
}

// This many components of point data force large elements into single-element batches, with any instruction set.
enum { MUCH_DATA = 90 };

// Returns the result of an apply, followed by the diagonal if the case assembles.
static CeedScalar *ResultsOf(Ceed ceed, const OperatorCase *spec, const char *planner, CeedSize *length) {
  Seed((uint64_t)spec->Q);
  RandomOperator *random  = RandomOperatorCreate(ceed, spec);
  CeedVector      v       = random->out.vectors[ACTIVE_VECTOR];
  const CeedSize  size    = random->out.lengths[ACTIVE_VECTOR];
  CeedScalar     *results = Scratch(2 * size, sizeof *results);

  RandomOperatorApply(random, false);
  EXPECT_CONTAINS(PlanOf(random->op), planner);
  memcpy(results, ValuesOf(v), size * sizeof *results);
  if (spec->assembly != ASSEMBLE_NOWHERE) {
    CeedOperatorLinearAssembleDiagonal(random->op, v, CEED_REQUEST_IMMEDIATE);
    memcpy(results + size, ValuesOf(v), size * sizeof *results);
  }
  RandomOperatorDestroy(random);
  *length = size;
  return results;
}

static void CheckEachSet(const OperatorCase *spec) {
  Ceed              reference = OpenCeed("/cpu/self/ref/serial");
  CeedSize          length;
  const CeedScalar *expected = ResultsOf(reference, spec, "plan: reference\n", &length);

  for (int s = 0; s < COUNT_OF(instruction_sets); s++) {
    Ceed ceed = OpenCapped(instruction_sets[s]);

    SetCase("%s, %s: %dD, P = %d, Q = %d, %d components", spec->why, instruction_sets[s], spec->dim, spec->spaces[0].P,
            spec->Q, spec->spaces[0].num_comp);
    const bool        is_single_element = spec->spaces[1].num_comp == MUCH_DATA;
    const CeedScalar *actual =
        ResultsOf(ceed, spec, is_single_element ? "elements in a batch: 1\n" : "plan: batched\n", &length);

    EXPECT_ARRAY(length, actual, expected);
    EXPECT_ARRAY(length, actual + length, expected + length);
    CeedDestroy(&ceed);
  }
  CeedDestroy(&reference);
  FreeScratch();
}

// `turn` chooses gradients, values or both, because each has its own sequence of kernels.
static OperatorCase CaseOf(const char *why, CeedInt dim, CeedInt Q, CeedInt num_elem, SpaceCase space, int turn) {
  OperatorCase spec       = {why,
                             dim,
                             num_elem,
                             Q,
                             .spaces = {space, {NO_BASIS, .num_comp = 1 + turn % 3, .layout = BACKEND_STRIDES}},
                             .in     = {PASSIVE(NONE, 1)}};
  int          num_active = 0;

  if (turn % 3 != 1) spec.out[num_active++] = (FieldCase)ACTIVE(GRAD, 0);
  if (turn % 3 != 0) spec.out[num_active++] = (FieldCase)ACTIVE(INTERP, 0);
  for (int f = 0; f < num_active; f++) spec.in[f + 1] = spec.out[f];
  return spec;
}

static void TestTensorSizes(Ceed ceed) {
  for (CeedInt dim = 2; dim <= 3; dim++) {
    for (CeedInt Q = 2; Q <= (dim == 2 ? 19 : 11); Q++) {
      for (CeedInt fewer = 0; fewer < 4 && Q - fewer >= 2; fewer++) {
        const SpaceCase space = {fewer == 0 && dim == 3 && Q % 2 ? LOBATTO : GAUSS, .P = Q - fewer,
                                 .num_comp= 1 + (Q + fewer) % 4, .layout = Q % 3 ? INTERLACED : SEPARATE};
        const CeedSize  size  = IntegerPower(Q, dim);
        OperatorCase    spec  = CaseOf("tensor", dim, Q, size > 250 ? 2 : 17, space, fewer == 1 ? 0 : Q + dim);

        if (size > 130 || fewer >= 2) spec.assembly = ASSEMBLE_NOWHERE;
        CheckEachSet(&spec);
      }
    }
  }
}

// The smallest 3D elements have batches of several vectors; the fewer the components, the more vectors.
static void TestWideCubes(Ceed ceed) {
  const struct {
    CeedInt   Q;
    SpaceCase space;
  } cubes[] = {
      {2, {LOBATTO, .P = 2}}, {2, {GAUSS, .P = 2}}, {3, {GAUSS, .P = 2}}, {3, {LOBATTO, .P = 3}}, {3, {GAUSS, .P = 3}}};

  for (int c = 0; c < COUNT_OF(cubes); c++) {
    for (int turn = 0; turn < 8; turn++) {
      OperatorCase spec = CaseOf("wide cubes", 3, cubes[c].Q, 67, cubes[c].space, turn % 2);

      spec.spaces[0].num_comp = 1 + turn / 2;
      spec.spaces[1].num_comp = 1;
      if (turn > 1) spec.assembly = ASSEMBLE_NOWHERE;
      CheckEachSet(&spec);
    }
  }
}

static void TestSingleElementSizes(Ceed ceed) {
  for (CeedInt Q = 5; Q <= 11; Q++) {
    for (CeedInt fewer = 0; fewer < 3; fewer++) {
      const SpaceCase space = {GAUSS, .P = Q - fewer, .num_comp = 1 + (Q < 7)};
      OperatorCase    spec  = CaseOf("single-element batch", 3, Q, 2, space, fewer ? 0 : 1);

      spec.spaces[1].num_comp = MUCH_DATA;
      if (Q > 6) spec.assembly = ASSEMBLE_NOWHERE;
      CheckEachSet(&spec);
    }
  }
}

// Linear inputs are evaluated a plane at a time, from any matrices, also where the batch is several vectors wide.
static void TestLinearFields(Ceed ceed) {
  for (CeedInt Q = 4; Q <= 7; Q++) {
    const SpaceCase    linear = {Q % 2 ? ASYMMETRIC : GAUSS, .P = 2, .num_comp = Q - 1,
                              .orientation= Q == 5 ? SIGNS : UNORIENTED};
    const OperatorCase spec   = {"linear",
                                 .dim           = 3,
                                 .Q             = Q,
                                 .num_elem      = 19,
                                 .assembly      = ASSEMBLE_NOWHERE,
                                 .vector_length = Q == 4 ? 3 : 1,
                                 .spaces        = {{GAUSS, .P = Q == 7 ? 2 : 3, .num_comp = 2}, linear},
                                 .in  = {PASSIVE(GRAD, 1), ACTIVE(GRAD, 0), PASSIVE(INTERP, 1), PASSIVE(WEIGHT, 1)},
                                 .out = {ACTIVE(GRAD, 0)}};

    CheckEachSet(&spec);
  }
}

// These sizes meet every shape of tile in the matrix product.
static void TestDenseSizes(Ceed ceed) {
  for (CeedInt P = 1; P <= 17; P++) {
    const SpaceCase    space = {DENSE_H1, .P = P, .num_comp = 1 + P % 2, .numbering = SCATTERED};
    const OperatorCase spec  = CaseOf("dense", 3, 18 - P, 7 * P, space, P);

    CheckEachSet(&spec);
  }
}

#define WITH_DATA(...)                                                                  \
  .spaces = {{__VA_ARGS__},                                                             \
             {NO_BASIS, .num_comp = MUCH_DATA, .layout = BACKEND_STRIDES},              \
             {NO_BASIS, .num_comp = 1, .layout = BACKEND_STRIDES}},                     \
  .in     = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1), PASSIVE(WEIGHT, 0), ACTIVE(INTERP, 0)}, \
  .out = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0), PASSIVE(NONE, 2)}, .cpu_plan = "batched"

// The common table of random operators has few elements large enough for single-element batches.
// clang-format off
static const OperatorCase single_element_cases[] = {
    {"no symmetry", .dim = 3, .Q = 5, .num_elem = 2, WITH_DATA(ASYMMETRIC, .P = 3, .num_comp = 2)},
    {"more nodes than points, five components", .dim = 2, .Q = 10, .num_elem = 2, .assembly = ASSEMBLE_NOWHERE,
     WITH_DATA(GAUSS, .P = 11, .num_comp = 5)},
    {"orientations on repeated nodes", .dim = 2, .Q = 10, .num_elem = 2,
     WITH_DATA(GAUSS, .P = 2, .num_comp = 3, .numbering = REPEATING, .orientation = TRIDIAGONAL)},
    {"signs, separate components", .dim = 2, .Q = 10, .num_elem = 3,
     WITH_DATA(LOBATTO, .P = 4, .num_comp = 2, .layout = SEPARATE, .orientation = SIGNS)},
    {"at points, over several vectors", .dim = 3, .Q = 3, .num_elem = 5, .max_points = 37, .cpu_plan = "batched",
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}},
     .in = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0)}, .out = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0)}},
};
// clang-format on

static void TestSingleElementBatches(Ceed ceed) {
  for (int s = 0; s < COUNT_OF(instruction_sets); s++) {
    Ceed capped = OpenCapped(instruction_sets[s]);

    CheckOperatorCases(capped, single_element_cases, COUNT_OF(single_element_cases));
    CeedDestroy(&capped);
  }
}

// Stored whole, the assembled QFunction would take 484 values at each of an element's 216 points.
static void TestDiagonalNeedsLittleMemory(Ceed ceed) {
  const OperatorCase spec   = CaseOf("22 components", 3, 6, 9, (SpaceCase){GAUSS, .P = 5, .num_comp = 22}, 1);
  const char *const  label  = "scratch bytes for each thread: ";
  RandomOperator    *random = RandomOperatorCreate(ceed, &spec);

  CeedOperatorLinearAssembleDiagonal(random->op, random->out.vectors[ACTIVE_VECTOR], CEED_REQUEST_IMMEDIATE);
  const char *plan = PlanOf(random->op);

  EXPECT_CONTAINS(plan, label);
  for (const char *line = plan; (line = strstr(line, label)); line++)
    EXPECT(strtol(line + strlen(label), NULL, 10) < 1200000);
  RandomOperatorDestroy(random);
}

static int NumSupportedSets(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) return __builtin_cpu_is("amd") ? 4 : 3;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 2;
#endif
  return 1;
}

static void TestChoiceOfInstructionSet(Ceed ceed) {
  const OperatorCase spec = CaseOf("any", 1, 2, 1, (SpaceCase){GAUSS, .P = 2, .num_comp = 1}, 0);

  for (int s = 0; s <= COUNT_OF(instruction_sets); s++) {
    Ceed            capped = OpenCapped(s < COUNT_OF(instruction_sets) ? instruction_sets[s] : "");
    RandomOperator *random = RandomOperatorCreate(capped, &spec);

    RandomOperatorApply(random, false);
    EXPECT_CONTAINS(PlanOf(random->op), instruction_sets[s < NumSupportedSets() ? s : NumSupportedSets() - 1]);
    RandomOperatorDestroy(random);
    CeedDestroy(&capped);
  }
}

static void TestUnknownInstructionSet(Ceed ceed) {
  Ceed refused = NULL;

  setenv("SUMAC_CPU_ISA", "sse9", 1);
  setenv("CEED_ERROR_HANDLER", "return", 1);
  EXPECT_EQUAL(CeedInit(TestResource(), &refused), CEED_ERROR_MAJOR);
  EXPECT(!refused);
  unsetenv("CEED_ERROR_HANDLER");
  unsetenv("SUMAC_CPU_ISA");
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestTensorSizes),
                        TEST(TestWideCubes),
                        TEST(TestSingleElementSizes),
                        TEST(TestLinearFields),
                        TEST(TestDenseSizes),
                        TEST(TestSingleElementBatches),
                        TEST(TestDiagonalNeedsLittleMemory),
                        TEST(TestChoiceOfInstructionSet),
                        TEST(TestUnknownInstructionSet)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
