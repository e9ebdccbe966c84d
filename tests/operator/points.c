// Seeded random operators at points against a dense reference, and bases at points alone. In
// each row the first element is the fullest, and the second is empty.
#include <string.h>

#include "support/random_operator.h"
#include "support/small_operator.h"

#define POINT_DATA(size) \
  { NO_BASIS, .num_comp = (size), .layout = AT_POINTS }
#define FUSED .device_plan = "fused points", .cpu_plan = "batched"
#define ASSEMBLED .assembly = ASSEMBLE_EVERYWHERE

// clang-format off
static const OperatorCase field_mixes[] = {
    {"3D, with data and weights at the points, and an empty element", .dim = 3, .Q = 4, .num_elem = 7, FUSED,
     .max_points = 9, ASSEMBLED,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {NO_BASIS, .num_comp = 2, .layout = AT_POINTS}},
     .in = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0), PASSIVE(NONE, 1), PASSIVE(WEIGHT, 0)},
     .out = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0), PASSIVE(NONE, 1)}},
    {"2D, between two spaces, one of higher degree than its quadrature", .dim = 2, .Q = 3, .num_elem = 40, FUSED,
     .max_points = 13, .vector_length = 4,
     .spaces = {{GAUSS, .P = 4, .num_comp = 1, .numbering = REPEATING, .orientation = SIGNS},
                {ASYMMETRIC, .P = 2, .num_comp = 3}},
     .in = {ACTIVE(GRAD, 0)}, .out = {ACTIVE(INTERP, 1)}},
    {"1D, with unknowns at the points", .dim = 1, .Q = 3, .num_elem = 5, FUSED, .max_points = 4,
     .spaces = {{NO_BASIS, .num_comp = 2, .layout = AT_POINTS}, {GAUSS, .P = 3, .num_comp = 1}},
     .in = {ACTIVE(NONE, 0), PASSIVE(GRAD, 1)}, .out = {ACTIVE(NONE, 0)}},
    {"no basis, with more data than a record holds", .dim = 2, .Q = 2, .num_elem = 70, FUSED, .max_points = 5,
     .in_order = true, .spaces = {POINT_DATA(2), POINT_DATA(50)},
     .in = {ACTIVE(NONE, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(NONE, 0), PASSIVE(NONE, 1)}},
    {"one element, with data by strides, and two outputs that share a basis", .dim = 2, .Q = 3, .num_elem = 1,
     .max_points = 700, .device_plan = "fused points",
     .spaces = {{GAUSS, .P = 3, .num_comp = 2, .orientation = TRIDIAGONAL},
                {NO_BASIS, .num_comp = 2, .layout = USER_STRIDES}},
     .in = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(INTERP, 0), PASSIVE(GRAD, 0), PASSIVE(NONE, 1)}},
    {"a degree that no fused kernel takes", .dim = 1, .Q = 22, .num_elem = 3, .max_points = 5,
     .device_plan = "staged", .spaces = {{GAUSS, .P = 22, .num_comp = 1}},
     .in = {ACTIVE(GRAD, 0)}, .out = {ACTIVE(GRAD, 0)}},
};

static const OperatorCase shapes[] = {
    {"many small elements, with points in order", .dim = 3, .Q = 2, .num_elem = 400, FUSED, .max_points = 3,
     .in_order = true, .spaces = {{GAUSS, .P = 2, .num_comp = 1}, POINT_DATA(1)},
     .in = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(INTERP, 0)}},
    {"degree 6, in boxes that overhang", .dim = 3, .Q = 7, .num_elem = 4, FUSED, .max_points = 40,
     .assembly = ASSEMBLE_NOWHERE, .spaces = {{GAUSS, .P = 7, .num_comp = 2, .layout = SEPARATE}},
     .in = {ACTIVE(GRAD, 0)}, .out = {ACTIVE(GRAD, 0)}},
    {"constant elements", .dim = 2, .Q = 2, .num_elem = 5, FUSED, .max_points = 6,
     .spaces = {{GAUSS, .P = 1, .num_comp = 2}}, .in = {ACTIVE(INTERP, 0)}, .out = {ACTIVE(INTERP, 0)}},
};

static const OperatorCase crowded[] = {
    {"elements that span several batches, with probes too many to unroll", .dim = 2, .Q = 3, .num_elem = 4, FUSED,
     .max_points = 600, .in_order = true, ASSEMBLED, .spaces = {{GAUSS, .P = 2, .num_comp = 5}, POINT_DATA(3)},
     .in = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(GRAD, 0)}},
    {"discontinuous elements that span several batches", .dim = 1, .Q = 3, .num_elem = 4, FUSED, .max_points = 1100,
     ASSEMBLED, .spaces = {{GAUSS, .P = 3, .num_comp = 2, .layout = USER_STRIDES}, {GAUSS, .P = 2, .num_comp = 1}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(INTERP, 1)}, .out = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0)}},
};
// clang-format on

static void TestFieldMixes(Ceed ceed) { CheckOperatorCases(ceed, field_mixes, COUNT_OF(field_mixes)); }
static void TestShapes(Ceed ceed) { CheckOperatorCases(ceed, shapes, COUNT_OF(shapes)); }
static void TestCrowdedElements(Ceed ceed) { CheckOperatorCases(ceed, crowded, COUNT_OF(crowded)); }

static bool Fuses(void) { return !IsHost() && !strstr(TestResource(), "/ref"); }

// The first element's points fill so much of the workspace that a staged plan takes several chunks.
static void TestStagesInChunks(Ceed ceed) {
  enum { NUM_ELEM = 11, MOST = 250000 };
  const CeedInt counts[NUM_ELEM]       = {MOST, 0, 5, 700, 1, 0, 0, 0, 3, 2, 900};
  const Binding field                  = {Chain(ceed, NUM_ELEM, 2, 1), Lagrange(ceed, 1, 1, 2, 2), CEED_EVAL_INTERP};
  CeedScalar    expected[NUM_ELEM + 1] = {0};
  CeedVector    v                      = Blank(ceed, NUM_ELEM + 1);
  CeedInt       total                  = 0;

  // All points are midpoints, where both shape functions are 1/2, and node e has the value e.
  for (int e = 0; e < NUM_ELEM; e++) {
    total += counts[e];
    for (int n = e; n <= e + 1; n++) expected[n] += (CeedScalar)counts[e] * (CeedScalar)(2 * e + 1) / 4;
  }
  CeedQFunction identity;
  CeedOperator  op;

  CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_INTERP, CEED_EVAL_INTERP, &identity);
  CeedOperatorCreateAtPoints(ceed, Keep(identity), NULL, NULL, &op);
  CeedOperatorSetField(Keep(op), "input", field.rstr, field.basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "output", field.rstr, field.basis, CEED_VECTOR_ACTIVE);
  CeedOperatorAtPointsSetPoints(op, Scattered(ceed, NUM_ELEM, counts, 1), Filled(ceed, total, 0));
  CeedOperatorApply(op, VECTOR(ceed, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, expected);
  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), IsHost() ? "plan: " : Fuses() ? "plan: fused points" : "Output 0: fused points");
}

// The plans for the apply and for one assembly must both be fused.
static void ExpectFusedAssembly(Ceed ceed, void (*expect_exact)(CeedOperator op), bool is_fused) {
  const CeedInt counts[] = {260, 0, 3};
  const Binding field    = {Chain(ceed, 3, 4, 2), Lagrange(ceed, 2, 2, 2, 2), CEED_EVAL_GRAD};
  CeedOperator  op = OPERATOR(ceed, .in = {field}, .out = {field}, Scattered(ceed, 3, counts, 2), Noise(ceed, 526));

  expect_exact(op);
  SumacOperatorViewPlan(op, StartCapture());
  const char *first = strstr(EndCapture(), "plan: fused points");

  EXPECT(!is_fused || (first && strstr(first + 1, "plan: fused points")));
}

static void TestDiagonalIsFused(Ceed ceed) { ExpectFusedAssembly(ceed, ExpectExactDiagonal, Fuses()); }

static void TestPointBlocksAreFused(Ceed ceed) {
  bool is_deterministic;

  CeedIsDeterministic(ceed, &is_deterministic);
  ExpectFusedAssembly(ceed, ExpectExactPointBlocks, Fuses() && !is_deterministic);
}

// Linear shape functions sum to 1, so the transpose of ones counts each element's points.
static void TestBasisFollowsChangingCounts(Ceed ceed) {
  enum { WIDTH = 1300, NUM_NODES = 2 };
  const CeedInt counts[][3] = {{WIDTH, 0, 700}, {WIDTH, 0, 700}, {WIDTH, 9, 0}, {4, WIDTH, 1}},
                num_elem    = IsHost() ? 1 : 3;
  CeedBasis  basis          = Lagrange(ceed, 1, 1, NUM_NODES, 2);
  CeedVector x = Noise(ceed, 3 * WIDTH), ones = Filled(ceed, 3 * WIDTH, 1), v = Noise(ceed, 3 * NUM_NODES);

  for (int step = 0; step < COUNT_OF(counts); step++) {
    SetCase("step %d", step);
    CeedBasisApplyAtPoints(basis, num_elem, counts[step], CEED_TRANSPOSE, CEED_EVAL_INTERP, x, ones, v);
    CeedBasisApplyAddAtPoints(basis, num_elem, counts[step], CEED_TRANSPOSE, CEED_EVAL_INTERP, x, ones, v);
    const CeedScalar *sums = ValuesOf(v);

    for (int e = 0; e < num_elem; e++) EXPECT_CLOSE(sums[NUM_NODES * e] + sums[NUM_NODES * e + 1], 2 * counts[step][e]);
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestFieldMixes),
                        TEST(TestShapes),
                        TEST(TestCrowdedElements),
                        TEST(TestStagesInChunks),
                        TEST(TestDiagonalIsFused),
                        TEST(TestPointBlocksAreFused),
                        TEST(TestBasisFollowsChangingCounts)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
