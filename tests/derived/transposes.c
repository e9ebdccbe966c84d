// Transposes of linear operators. None needs a compiler on the host.
#include <string.h>

#include "derived/adjoint.h"
#include "support/jit.h"
#include "support/random_operator.h"

#define POINT_DATA(size) \
  { NO_BASIS, .num_comp = (size), .layout = BACKEND_STRIDES }

// clang-format off
static const OperatorCase cases[] = {
    {"rectangular, with two fields on a side, weights and a passive output", .dim = 2, .Q = 3, .num_elem = 11,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {ASYMMETRIC, .P = 2, .num_comp = 1}, POINT_DATA(2)},
     .in = {ACTIVE(GRAD, 0), PASSIVE(WEIGHT, 0), ACTIVE(INTERP, 0), PASSIVE(NONE, 2)},
     .out = {ACTIVE(GRAD, 1), PASSIVE(NONE, 2), ACTIVE(INTERP, 1)}, .device_plan = "fused tensor"},
    {"from tridiagonal orientations to signs", .dim = 3, .Q = 5, .num_elem = 9,
     .spaces = {{DENSE_HCURL, .P = 6, .num_comp = 1, .orientation = TRIDIAGONAL},
                {DENSE_HDIV, .P = 4, .num_comp = 1, .orientation = SIGNS}},
     .in = {ACTIVE(CURL, 0)}, .out = {ACTIVE(INTERP, 1)}, .device_plan = "fused dense"},
    {"from nodes to scattered points", .dim = 2, .Q = 3, .num_elem = 7, .max_points = 5,
     .spaces = {{GAUSS, .P = 3, .num_comp = 1}, {NO_BASIS, .num_comp = 2, .layout = AT_POINTS}},
     .in = {ACTIVE(GRAD, 0)}, .out = {ACTIVE(NONE, 1)}, .device_plan = "fused points"},
    // The rest differ from those above only in the host's function.
    {"a vector length, and more points than the stack holds", .dim = 3, .Q = 7, .num_elem = 3, .vector_length = 3,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2}, POINT_DATA(1)},
     .in = {PASSIVE(NONE, 1), ACTIVE(GRAD, 0)}, .out = {ACTIVE(GRAD, 0)}},
    {"a point too large for the stack", .dim = 1, .Q = 2, .num_elem = 2,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2}, POINT_DATA(1100)},
     .in = {ACTIVE(INTERP, 0)}, .out = {ACTIVE(NONE, 1)}},
};
// clang-format on

static void TestRandomOperators(Ceed ceed) {
  for (const OperatorCase *spec = cases; spec < cases + COUNT_OF(cases) && (IsHost() || spec->device_plan); spec++) {
    SetCase("%s", spec->why);
    RandomOperator *random    = RandomOperatorCreate(ceed, spec);
    CeedOperator    transpose = ExpectAdjoint(random->op);

    if (!IsHost() && !strstr(TestResource(), "/ref")) EXPECT_CONTAINS(PlanOf(transpose), spec->device_plan);
    RandomOperatorDestroy(random);
  }
}

// Advection, which is not symmetric, from one space to another.
static CeedOperator Advection(Ceed ceed, CeedQFunction qf, CeedVector side_output) {
  return OPERATOR(ceed, .qf = qf, .in = {{Chain(ceed, 3, 3, 1), Lagrange(ceed, 1, 1, 3, 4), CEED_EVAL_GRAD}},
                  .out = {{Chain(ceed, 3, 2, 1), Lagrange(ceed, 1, 1, 2, 4), CEED_EVAL_INTERP},
                          {side_output ? Separate(ceed, 3, 4, 1) : NULL, .vec = side_output}});
}

static void TestMatrixOfComposite(Ceed ceed) {
  if (ResourceIsOpenCL()) return;  // Its many kernels would take long, and show nothing new.
  CeedVector   stored = Filled(ceed, 12, 7);
  CeedOperator load   = OPERATOR(ceed, .in = {{Separate(ceed, 3, 2, 1), .vec = Noise(ceed, 6)}},
                                 .out = {{Separate(ceed, 3, 2, 1), .vec = Noise(ceed, 6)}});
  CeedOperator sum    = SUM(ceed, Advection(ceed, NULL, stored), SUM(ceed, load, Advection(ceed, NULL, NULL)));
  CeedOperator transpose;
  CeedInt      num_terms;

  SumacOperatorCreateTranspose(sum, &transpose);
  CeedOperatorCompositeGetNumSub(Keep(transpose), &num_terms);
  EXPECT_EQUAL(num_terms, 2);
  const CeedScalar *transposed = AssembledMatrix(transpose);

  EXPECT_ARRAY(28, AppliedMatrix(transpose), transposed);
  EXPECT_VECTOR(stored, ValuesOf(Filled(ceed, 12, 7)));
  const CeedScalar *matrix = AppliedMatrix(sum);

  for (int k = 0; k < 28; k++) EXPECT_CLOSE(transposed[k % 7 * 4 + k / 7], matrix[k]);
  EXPECT_ARRAY(28, AppliedMatrix(ExpectAdjoint(transpose)), matrix);
}

static void TestProlongation(Ceed ceed) {
  CeedElemRestriction rstr = Chain(ceed, 3, 4, 2);
  CeedBasis           fine = Lagrange(ceed, 1, 2, 4, 4);
  CeedOperator op = OPERATOR(ceed, .in = {{rstr, fine, CEED_EVAL_INTERP}}, .out = {{rstr, fine, CEED_EVAL_INTERP}});
  CeedOperator coarse, prolongation, restriction;

  CeedOperatorMultigridLevelCreate(op, Filled(ceed, 20, 1), Chain(ceed, 3, 2, 2), Lagrange(ceed, 1, 2, 2, 4), &coarse,
                                   &prolongation, &restriction);
  Keep(coarse);
  EXPECT_ARRAY(160, AppliedMatrix(ExpectAdjoint(Keep(prolongation))), AppliedMatrix(Keep(restriction)));
}

static int Triple(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt q = 0; q < Q; q++) out[0][q] = 3 * in[0][q];
  return ctx ? *(const int *)ctx : 0;
}

static void TestOnlyPointer(Ceed ceed) {
  CeedQFunction        qf;
  CeedQFunctionContext failure;

  if (!IsHost() && !ResourceIsOpenCL()) return;  // CUDA and HIP run no such operator.
  CeedQFunctionCreateInterior(ceed, 1, Triple, "", &qf);
  CeedOperator transpose = ExpectAdjoint(Advection(ceed, Keep(qf), NULL));

  // The transpose follows its parent even to another context.
  CeedQFunctionContextCreate(ceed, &failure);
  CeedQFunctionContextSetData(Keep(failure), CEED_MEM_HOST, CEED_COPY_VALUES, sizeof(int), &(int){5});
  CeedQFunctionSetContext(qf, failure);
  EXPECT_ERROR(CeedOperatorApply(transpose, Noise(ceed, 4), Blank(ceed, 7), CEED_REQUEST_IMMEDIATE), CEED_ERROR_BACKEND,
               "returned 5");
}

static void TestRefusals(Ceed ceed) {
  CeedVector   scale = Noise(ceed, 4), between = Noise(ceed, 4);
  CeedOperator transpose = NULL;

  EXPECT_ERROR(SumacOperatorCreateTranspose(Pointwise(ceed, scale, between, NULL), &transpose), CEED_ERROR_INCOMPATIBLE,
               "no active input");
  EXPECT_ERROR(SumacOperatorCreateTranspose(Pointwise(ceed, scale, NULL, between), &transpose), CEED_ERROR_INCOMPATIBLE,
               "no active output");
  CeedOperator chain = SUM(ceed, Pointwise(ceed, scale, NULL, between), Pointwise(ceed, scale, between, NULL));

  EXPECT_ERROR(SumacOperatorCreateTranspose(chain, &transpose), CEED_ERROR_UNSUPPORTED, "must be constants");
  EXPECT(!transpose);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestRandomOperators), TEST(TestMatrixOfComposite), TEST(TestProlongation),
                               TEST(TestOnlyPointer), TEST(TestRefusals)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
