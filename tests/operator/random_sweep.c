// Tensor operators with P and Q from 1 to 24, in 1D, 2D and 3D, with one and three components, against the reference
// backend. That makes 3456 cases, which are visited in an order that spreads any run of them over the whole range.
// SUMAC_SWEEP_COUNT says how many to run, and SUMAC_SWEEP_FIRST where to start.
#include <stdlib.h>

#include "support/random_operator.h"

enum {
  MAX_SIZE      = 24,
  NUM_CASES     = MAX_SIZE * MAX_SIZE * 3 * 2,
  STEP          = 2137,  // Prime, and close to NUM_CASES over the golden ratio.
  DEFAULT_COUNT = 5,
};

static long SettingOr(const char *name, long otherwise) {
  const char *text = getenv(name);
  char       *end;

  if (!text) return otherwise;
  const long value = strtol(text, &end, 10);

  SetCase("%s=%s, which must be a count", name, text);
  EXPECT(end != text && !*end && value >= 0);
  return value;
}

// The first case is the largest. Planners treat values, gradients and both differently, so the three take turns.
static OperatorCase SweepCase(long position) {
  const CeedInt index = (CeedInt)(NUM_CASES - 1 - position * STEP % NUM_CASES), shape = index / MAX_SIZE / MAX_SIZE;
  const CeedInt P = index % MAX_SIZE + 1, Q = index / MAX_SIZE % MAX_SIZE + 1, dim = shape % 3 + 1;
  const CeedInt turn = (P + Q) % 3, num_elem = 2 + 2000 / (IntegerPower(P > Q ? P : Q, dim) + 6);
  OperatorCase  spec = {
       "sweep",
       .dim      = dim,
       .Q        = Q,
       .num_elem = num_elem,
       .spaces = {{GAUSS, .P = P, .num_comp = shape < 3 ? 1 : 3}, {NO_BASIS, .num_comp = 2, .layout = BACKEND_STRIDES}},
       .in     = {PASSIVE(NONE, 1)}};
  int num_active = 0;

  if (turn != 1 || P == 1) spec.out[num_active++] = (FieldCase)ACTIVE(INTERP, 0);
  if (turn != 2) spec.out[num_active++] = (FieldCase)ACTIVE(GRAD, 0);
  for (int f = 0; f < num_active; f++) spec.in[f + 1] = spec.out[f];
  return spec;
}

static RandomOperator *Applied(Ceed ceed, const OperatorCase *spec, long position) {
  Seed((uint64_t)position);
  RandomOperator *random = RandomOperatorCreate(ceed, spec);

  RandomOperatorApply(random, false);
  return random;
}

// The reference backend is itself checked where dense matrices are small enough.
static void CheckOracle(const RandomOperator *oracle) {
  CeedScalar *dense[NUM_VECTORS] = {0};

  if ((CeedSize)oracle->spaces[0].elem_size * oracle->domain.num_points > 100000) return;
  dense[ACTIVE_VECTOR] = Scratch(oracle->out.lengths[ACTIVE_VECTOR], sizeof(CeedScalar));
  AddDenseReference(oracle, ValuesOf(oracle->in.vectors[ACTIVE_VECTOR]), dense);
  EXPECT_VECTOR(oracle->out.vectors[ACTIVE_VECTOR], dense[ACTIVE_VECTOR]);
}

static void TestSizes(Ceed ceed) {
  const long first = SettingOr("SUMAC_SWEEP_FIRST", 0), count = SettingOr("SUMAC_SWEEP_COUNT", DEFAULT_COUNT);
  Ceed       reference = OpenCeed("/cpu/self/ref/serial");

  for (long position = first; position >= 0 && position - first < count && position < NUM_CASES; position++) {
    const OperatorCase spec = SweepCase(position);

    SetCase("case %ld: %dD, P = %d, Q = %d, %d components", position, spec.dim, spec.spaces[0].P, spec.Q,
            spec.spaces[0].num_comp);
    RandomOperator *oracle = Applied(reference, &spec, position), *tested = Applied(ceed, &spec, position);

    EXPECT_VECTOR(tested->out.vectors[ACTIVE_VECTOR], ValuesOf(oracle->out.vectors[ACTIVE_VECTOR]));
    CheckOracle(oracle);
    RandomOperatorDestroy(oracle);
    RandomOperatorDestroy(tested);
    FreeScratch();
  }
  CeedDestroy(&reference);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestSizes)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
