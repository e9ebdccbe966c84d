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

// Thirty stored values make the QFunction a heavy one.
#define HEAVY(...)                                                                  \
  .spaces = {{__VA_ARGS__}, {NO_BASIS, .num_comp = 30, .layout = BACKEND_STRIDES}}, \
  .in = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0)}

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
    {{"a heavy QFunction on hexahedra", .dim = 3, .Q = 3, .num_elem = 7, HEAVY(GAUSS, .P = 2, .num_comp = 4)},
     "gen", "fused assembly", "sum-factorised, for a heavy QFunction"},
    {{"a heavy QFunction with more nodes than points", .dim = 2, .Q = 3, .num_elem = 9,
      HEAVY(GAUSS, .P = 4, .num_comp = 3, .orientation = SIGNS)},
     "shared", "fused assembly", "sum-factorised, for a heavy QFunction"},
    {{"a heavy QFunction between two spaces", .dim = 2, .Q = 3, .num_elem = 9,
      .spaces = {{GAUSS, .P = 3, .num_comp = 3}, {GAUSS, .P = 2, .num_comp = 2},
                 {NO_BASIS, .num_comp = 40, .layout = BACKEND_STRIDES}},
      .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 2)}, .out = {ACTIVE(INTERP, 1), ACTIVE(GRAD, 1)}},
     "gen", "fused assembly", "sum-factorised, for a heavy QFunction"},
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

static void TestShuffledMeshIsSorted(Ceed shared) {
  // clang-format off
  const OperatorCase spec = {"shuffled", .dim = 2, .Q = 4, .num_elem = 20001,
      .spaces = {{GAUSS, .P = 3, .num_comp = 1, .numbering = SHUFFLED},
                 {NO_BASIS, .num_comp = 1, .layout = BACKEND_STRIDES}},
      .in = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(INTERP, 0)}};
  // clang-format on
  Ceed            ceed   = Keep(OpenVariant("gen"));
  RandomOperator *random = RandomOperatorCreate(ceed, &spec);

  CheckAssembly(random);
  SumacOperatorViewPlan(random->op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), "Elements: sorted by their nodes");
  RandomOperatorDestroy(random);
}

// clang-format off
static const OperatorCase stored_cases[] = {
    {"active and passive fields in turn", .dim = 2, .Q = 3, .num_elem = 17,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {NO_BASIS, .num_comp = 3, .layout = BACKEND_STRIDES}},
     .in = {PASSIVE(WEIGHT, 0), ACTIVE(GRAD, 0), PASSIVE(NONE, 1), ACTIVE(INTERP, 0)},
     .out = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1), ACTIVE(GRAD, 0)}},
    {"at points", .dim = 2, .Q = 3, .num_elem = 31, .max_points = 6,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2}, {NO_BASIS, .num_comp = 2, .layout = AT_POINTS}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1), PASSIVE(INTERP, 0)}, .out = {ACTIVE(INTERP, 0)}},
    {"orientations that mix nodes, and an active field with no basis", .dim = 3, .Q = 4, .num_elem = 9,
     .spaces = {{DENSE_HCURL, .P = 6, .num_comp = 1, .orientation = TRIDIAGONAL},
                {NO_BASIS, .num_comp = 2, .orientation = TRIDIAGONAL}},
     .in = {ACTIVE(CURL, 0), PASSIVE(INTERP, 0), PASSIVE(NONE, 1), ACTIVE(NONE, 1)},
     .out = {ACTIVE(NONE, 1), ACTIVE(INTERP, 0)}},
    {"in chunks", CHUNKED},
};
// clang-format on

// Puts values with the backend's strides in the order [element][component][point].
static CeedScalar *InCommonOrder(CeedElemRestriction layout, const CeedScalar *values, CeedSize length) {
  CeedScalar *ordered = Scratch(length, sizeof *ordered);
  CeedInt     strides[3], num_points, num_comp;

  CeedElemRestrictionGetLLayout(layout, strides);
  CeedElemRestrictionGetElementSize(layout, &num_points);
  CeedElemRestrictionGetNumComponents(layout, &num_comp);
  for (CeedSize i = 0; i < length; i++) {
    ordered[i] = values[i % num_points * strides[0] + i / num_points % num_comp * strides[1] +
                        i / num_points / num_comp * strides[2]];
  }
  return ordered;
}

static CeedScalar *AssembleQFunction(Ceed ceed, const OperatorCase *spec, const char *plan, CeedSize *length) {
  CeedElemRestriction layout;
  CeedVector          assembled;

  Seed(1);
  RandomOperator *random = RandomOperatorCreate(ceed, spec);

  CeedOperatorLinearAssembleQFunction(random->op, &assembled, &layout, CEED_REQUEST_IMMEDIATE);
  SumacOperatorViewPlan(random->op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), plan);
  CeedVectorGetLength(assembled, length);
  CeedScalar *values = spec->max_points ? ValuesOf(assembled) : InCommonOrder(layout, ValuesOf(assembled), *length);

  CeedElemRestrictionDestroy(&layout);
  CeedVectorDestroy(&assembled);
  RandomOperatorDestroy(random);
  return values;
}

static void TestAssembledQFunction(Ceed ceed) {
  Ceed reference = OpenCeed("/cpu/self/ref/serial");

  for (const OperatorCase *spec = stored_cases; spec < stored_cases + COUNT_OF(stored_cases); spec++) {
    CeedSize length;

    SetCase("%s", spec->why);
    const CeedScalar *expected = AssembleQFunction(reference, spec, "plan: reference\n", &length);
    const CeedScalar *actual   = AssembleQFunction(ceed, spec, "plan: fused QFunction assembly\n", &length);

    EXPECT_ARRAY(length, actual, expected);
    FreeScratch();
  }
  CeedDestroy(&reference);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestDivisionsOfWork), TEST(TestShuffledMeshIsSorted), TEST(TestAssembledQFunction)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
