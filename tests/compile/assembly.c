// Each method of fused assembly, and the generic kernels, compile for a target with no device present.
#include "support/random_operator.h"

#define BOTH(derivative)                                                 \
  .in  = {ACTIVE(INTERP, 0), ACTIVE(derivative, 0), PASSIVE(WEIGHT, 0)}, \
  .out = {ACTIVE(INTERP, 0), ACTIVE(derivative, 0)}

// clang-format off
static const struct {
  OperatorCase spec;
  const char  *detail;
} cases[] = {
    {{"tensor", .dim = 3, .Q = 3, .num_elem = 2, .spaces = {{GAUSS, .P = 2, .num_comp = 2}}, BOTH(GRAD)},
     "sum-factorised"},
    {{"heavy", .dim = 3, .Q = 2, .num_elem = 2, .spaces = {{GAUSS, .P = 2, .num_comp = 6}}, BOTH(GRAD)},
     "for a heavy QFunction"},
    {{"dense", .dim = 3, .Q = 4, .num_elem = 2,
      .spaces = {{DENSE_HCURL, .P = 6, .num_comp = 1, .orientation = TRIDIAGONAL}}, BOTH(CURL)},
     "blocked products"},
    {{"at points, with repeated nodes", .dim = 2, .Q = 3, .num_elem = 3, .max_points = 4,
      .spaces = {{GAUSS, .P = 3, .num_comp = 1, .numbering = REPEATING}}, BOTH(GRAD)},
     "plan: staged assembly"},
    {{"at points", .dim = 2, .Q = 3, .num_elem = 3, .max_points = 4,
      .spaces = {{GAUSS, .P = 3, .num_comp = 2}}, BOTH(GRAD)},
     "plan: fused points"},
};
// clang-format on

static void TestAssemblyCompiles(Ceed ceed) {
  for (int i = 0; i < COUNT_OF(cases); i++) {
    RandomOperator     *random = RandomOperatorCreate(ceed, &cases[i].spec);
    CeedSize            count;
    CeedVector          values, assembled;
    CeedElemRestriction layout;

    SetCase("%s", cases[i].spec.why);
    CeedOperatorLinearAssembleGetNumEntries(random->op, &count);
    CeedVectorCreate(ceed, count, &values);
    CeedOperatorLinearAssemble(random->op, values);
    CeedOperatorLinearAssembleDiagonal(random->op, random->out.vectors[ACTIVE_VECTOR], CEED_REQUEST_IMMEDIATE);
    CeedOperatorLinearAssembleQFunction(random->op, &assembled, &layout, CEED_REQUEST_IMMEDIATE);
    SumacOperatorViewPlan(random->op, StartCapture());
    const char *view = EndCapture();

    EXPECT_CONTAINS(view, cases[i].detail);
    EXPECT_CONTAINS(view, "plan: fused QFunction assembly");
    CeedElemRestrictionDestroy(&layout);
    CeedVectorDestroy(&assembled);
    CeedVectorDestroy(&values);
    RandomOperatorDestroy(random);
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestAssemblyCompiles)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
