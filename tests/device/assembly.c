// Device assembly at the sizes where its kernels divide their work differently, against a dense reference.
#include "support/random_operator.h"
#include "support/variant.h"

typedef struct {
  OperatorCase spec;
  const char  *variant, *plan, *detail;  // The plan of the matrix, and a part of the view that shows the row's point.
} AssemblyCase;

// Forty passive components at 24 points make the elements need more than one chunk of the workspace.
#define CHUNKED                                                                \
  .dim = 1, .Q = 24, .num_elem = 32009 / sizeof(CeedScalar),                   \
  .spaces = {{GAUSS, .P = 2, .num_comp = 1}, {GAUSS, .P = 2, .num_comp = 40}}, \
  .in = {ACTIVE(GRAD, 0), PASSIVE(INTERP, 1)}, .out = {ACTIVE(INTERP, 0)}

// clang-format off
static const AssemblyCase cases[] = {
    {{"an element in several parts, a plane at a time, with signs", .dim = 3, .Q = 6, .num_elem = 2,
      .spaces = {{GAUSS, .P = 5, .num_comp = 1, .orientation = SIGNS}},
      .in = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0), PASSIVE(WEIGHT, 0)}, .out = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0)}},
     "shared", "fused assembly", "sum-factorised"},
    {{"a dense element in several parts and batches", .dim = 3, .Q = 401, .num_elem = 3,
      .spaces = {{DENSE_H1, .P = 57, .num_comp = 1, .numbering = SCATTERED}, {NO_BASIS, .num_comp = 1}},
      .in = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0)}},
     "gen", "fused assembly", "blocked products"},
    {{"fused, in chunks", CHUNKED}, "shared", "fused assembly", "Chunks: "},
    {{"staged, in chunks", CHUNKED}, "ref", "staged assembly", "Chunks: "},
};
// clang-format on

// The checks drop the plan of the matrix, so this makes it again.
static const char *ViewWithMatrix(CeedOperator op) {
  CeedSize   count;
  CeedVector values;

  CeedOperatorLinearAssembleGetNumEntries(op, &count);
  CeedVectorCreate(CeedOperatorReturnCeed(op), count, &values);
  CeedOperatorLinearAssemble(op, values);
  CeedVectorDestroy(&values);
  SumacOperatorViewPlan(op, StartCapture());
  return EndCapture();
}

static void TestDivisionsOfWork(Ceed shared) {
  for (const AssemblyCase *row = cases; row < cases + COUNT_OF(cases); row++) {
    Ceed            ceed   = OpenVariant(row->variant);
    RandomOperator *random = RandomOperatorCreate(ceed, &row->spec);
    char            plan[64];

    if (!strcmp(row->variant, "ref")) CheckApply(random);
    CheckAssembly(random);
    SetCase("%s: plan", row->spec.why);
    const char *view = ViewWithMatrix(random->op), *matrix = strstr(view, "matrix:");

    snprintf(plan, sizeof plan, "plan: %s\n", row->plan);
    EXPECT_CONTAINS(matrix ? matrix : "", plan);
    EXPECT_CONTAINS(matrix ? matrix : "", row->detail);
    EXPECT(!strstr(view, "fused assembly declined") || !strcmp(row->variant, "ref"));
    if (row->spec.num_elem > 1000) EXPECT(matrix && !strstr(matrix, "Chunks: 1 "));
    RandomOperatorDestroy(random);
    CeedDestroy(&ceed);
    FreeScratch();
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestDivisionsOfWork)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
