// The forms of fused kernels for bases with Kronecker factors or blocks of zeros that tests/operator does not reach.
#include "support/schedule_cases.h"

#define PRODUCTS(space, nodes, ...) \
  { DENSE_##space, .P = nodes, .num_comp = 1, __VA_ARGS__ }

// clang-format off
static const OperatorCase cases[] = {
    {"factors beside a tensor basis and two products, in several batches", .dim = 3, .Q = 4, .num_elem = 19,
     .spaces = {PRODUCTS(HDIV, 4, .orientation = TRIDIAGONAL, .structure = {.kind = SYMMETRIC_PRODUCTS}),
                {DENSE_H1, .P = 4, .num_comp = 1}, {GAUSS, .P = 2, .num_comp = 1}},
     .in = {ACTIVE(DIV, 0), PASSIVE(GRAD, 1), PASSIVE(INTERP, 2)}, .out = {ACTIVE(INTERP, 0), PASSIVE(INTERP, 1)},
     .device_plan = "fused Kronecker", .device_view = "basis: dense, because its element is not", .assembly = ASSEMBLE_NOWHERE},
    {"more nodes than points", .dim = 3, .Q = 4, .num_elem = 5,
     .spaces = {PRODUCTS(HCURL, 4, .structure = {RANDOM_PRODUCTS, .more_nodes = {1, 0, 1}}), STORED(30)}, THROUGH(CURL),
     .device_plan = "fused Kronecker", .assembly = ASSEMBLE_NOWHERE},
    {"the lowest degree, as a product", .dim = 3, .Q = 2, .num_elem = 5,
     .spaces = {PRODUCTS(HCURL, 2, .structure = {.kind = SYMMETRIC_PRODUCTS}), STORED(1)}, THROUGH(CURL),
     .device_plan = "fused dense", .device_view = "fused Kronecker declined: dense products take", .assembly = ASSEMBLE_NOWHERE},
};

static const OperatorCase assemblies[] = {
    {"the gradient of a tensor basis into H(curl)", .dim = 3, .Q = 3, .num_elem = 5,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2},
                PRODUCTS(HCURL, 3, .orientation = SIGNS, .structure = {RANDOM_PRODUCTS, .is_scaled = true})},
     .in = {ACTIVE(GRAD, 0)}, .out = {ACTIVE(INTERP, 1), ACTIVE(CURL, 1)}},
    {"quadrilaterals with two components, and other directions out than in", .dim = 2, .Q = 5, .num_elem = 23,
     .spaces = {{DENSE_HDIV, .P = 4, .num_comp = 2, .structure = {RANDOM_PRODUCTS, .is_z_fastest = true}}},
     .in = {ACTIVE(INTERP, 0), ACTIVE(DIV, 0)}, .out = {ACTIVE(DIV, 0)}},
    {"a matrix in several tiles", .dim = 3, .Q = 4, .num_elem = 2,
     .spaces = {PRODUCTS(H1, 7, .structure = {RANDOM_PRODUCTS, .more_nodes = {0, -4, -5}}), STORED(1)}, THROUGH(GRAD)},
};
// clang-format on

static void TestApplies(Ceed ceed) { CheckOperatorCases(ceed, cases, COUNT_OF(cases)); }

static void TestAssemblies(Ceed ceed) {
  for (const OperatorCase *spec = assemblies; spec < assemblies + COUNT_OF(assemblies); spec++) {
    RandomOperator *random = RandomOperatorCreate(ceed, spec);

    CheckAssembly(random);
    SumacOperatorViewPlan(random->op, StartCapture());
    EXPECT_CONTAINS(EndCapture(), "sum-factorised\n      basis: factorised");
    RandomOperatorDestroy(random);
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestApplies), TEST(TestAssemblies)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
