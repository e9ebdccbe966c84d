// Operators at points against a dense reference: each size of kernel, crowded elements, and every way to assemble.
#include "cpu/instruction_sets.h"
#include "support/random_operator.h"

#define POINT_DATA(size) \
  { NO_BASIS, .num_comp = (size), .layout = AT_POINTS }
#define BATCHED .cpu_plan = "batched"

// More points than this take more than two batches.
enum { CROWDED = 300 };

// clang-format off
static const OperatorCase cases[] = {
    {"crowded, with data in and out", .dim = 2, .Q = 3, .num_elem = 4, .max_points = CROWDED, BATCHED,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, POINT_DATA(7)},
     .in = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0), PASSIVE(NONE, 1)},
     .out = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1), ACTIVE(GRAD, 0)}},
    {"crowded, with tridiagonal orientations", .dim = 2, .Q = 2, .num_elem = 4, .max_points = CROWDED, BATCHED,
     .vector_length = 7, .spaces = {{GAUSS, .P = 2, .num_comp = 2, .numbering = REPEATING, .orientation = TRIDIAGONAL}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(WEIGHT, 0)}, .out = {ACTIVE(INTERP, 0)}},
    {"crowded, with unknowns at the points", .dim = 1, .Q = 2, .num_elem = 3, .max_points = CROWDED / 2, BATCHED,
     .spaces = {POINT_DATA(2), {GAUSS, .P = 2, .num_comp = 1}},
     .in = {ACTIVE(NONE, 0), PASSIVE(INTERP, 1)}, .out = {ACTIVE(NONE, 0)}},
    {"unknowns at the points and at nodes", .dim = 2, .Q = 2, .num_elem = 5, .max_points = 11, BATCHED,
     .spaces = {POINT_DATA(1), {GAUSS, .P = 2, .num_comp = 1}},
     .in = {ACTIVE(NONE, 0), ACTIVE(GRAD, 1)}, .out = {ACTIVE(INTERP, 1), ACTIVE(NONE, 0)}},
    {"two bases on one map", .dim = 2, .Q = 3, .num_elem = 6, .max_points = 20, BATCHED,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2, .orientation = TRIDIAGONAL},
                {ASYMMETRIC, .P = 3, .num_comp = 2, .orientation = TRIDIAGONAL, .is_twin = true}},
     .in = {ACTIVE(GRAD, 0)}, .out = {ACTIVE(GRAD, 1), ACTIVE(INTERP, 1)}},
    {"mixed degrees", .dim = 3, .Q = 3, .num_elem = 3, .max_points = 17, BATCHED,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2, .layout = SEPARATE}, {GAUSS, .P = 2, .num_comp = 1}},
     .in = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 1)}, .out = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 1)}},
};
// clang-format on

static void CheckSizes(Ceed ceed) {
  for (CeedInt dim = 1; dim <= 3; dim++) {
    for (CeedInt P = 2; P <= (dim == 3 ? 4 : 8); P++) {
      for (int order = 0; order <= 2; order++) {
        char               why[64];
        const OperatorCase spec = {why,
                                   .dim        = dim,
                                   .Q          = P,
                                   .num_elem   = 3,
                                   .max_points = 19,
                                   BATCHED,
                                   .spaces = {{GAUSS, .P = P, .num_comp = dim == 3 ? 1 : 2}},
                                   .in     = {{ACTIVE_FIELD, order > 1 ? CEED_EVAL_GRAD : CEED_EVAL_INTERP, 0}},
                                   .out    = {{ACTIVE_FIELD, order > 0 ? CEED_EVAL_GRAD : CEED_EVAL_INTERP, 0}}};

        snprintf(why, sizeof why, "%dD, %d nodes, %d derivatives", dim, P, order);
        CheckOperatorCases(ceed, &spec, 1);
      }
    }
  }
}

static void TestEachInstructionSet(Ceed ceed) {
  for (int s = 0; s < COUNT_OF(instruction_sets); s++) {
    Ceed capped = OpenCapped(instruction_sets[s]);

    CheckOperatorCases(capped, cases, COUNT_OF(cases));
    CheckSizes(capped);
    CeedDestroy(&capped);
  }
}

// The assembled QFunction of each row that has one, against the reference backend's.
static void TestQFunctionAssembly(Ceed ceed) {
  Ceed ceeds[] = {ceed, OpenCeed("/cpu/self/ref/serial")};

  for (const OperatorCase *spec = cases; spec < cases + COUNT_OF(cases); spec++) {
    CeedVector values[2] = {NULL};

    if (spec->spaces[0].layout == AT_POINTS) continue;
    SetCase("%s", spec->why);
    for (int k = 0; k < 2; k++) {
      CeedElemRestriction layout = NULL;

      Seed(1);
      RandomOperator *random = RandomOperatorCreate(ceeds[k], spec);

      CeedOperatorLinearAssembleQFunction(random->op, &values[k], &layout, CEED_REQUEST_IMMEDIATE);
      CeedElemRestrictionDestroy(&layout);
      RandomOperatorDestroy(random);
    }
    EXPECT_VECTOR(values[0], ValuesOf(values[1]));
    for (int k = 0; k < 2; k++) CeedVectorDestroy(&values[k]);
  }
  CeedDestroy(&ceeds[1]);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestEachInstructionSet), TEST(TestQFunctionAssembly)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
