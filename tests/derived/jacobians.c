// Derived Jacobians of seeded random nonlinear operators, against analytic ones in the dense reference.
#include <string.h>

#include "derived/adjoint.h"
#include "derived/bend.h"
#include "support/jit.h"
#include "support/random_operator.h"

#define BEND .function = Bend, .locator = TESTS_FOLDER "/derived/bend.h:Bend"

// All have fields of the same sizes, so that the host compiles once. Space 0 is active, and no passive field uses it.
// clang-format off
static const OperatorCase cases[] = {
    {"values and gradients, point data and a passive output", BEND, .dim = 2, .Q = 3, .num_elem = 11,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {NO_BASIS, .num_comp = 1}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1), ACTIVE(INTERP, 0)},
     .out = {PASSIVE(NONE, 1), ACTIVE(INTERP, 0), ACTIVE(GRAD, 0)},
     .cpu_plan = "batched", .device_plan = "fused tensor"},
    {"oriented and rectangular, with fewer points than lanes", BEND, .dim = 2, .Q = 1, .num_elem = 5,
     .spaces = {{DENSE_HCURL, .P = 3, .num_comp = 2, .orientation = TRIDIAGONAL}, {DENSE_H1, .P = 2, .num_comp = 1},
                {DENSE_HDIV, .P = 4, .num_comp = 2, .orientation = SIGNS}},
     .in = {ACTIVE(INTERP, 0), PASSIVE(WEIGHT, 0), ACTIVE(CURL, 0)},
     .out = {PASSIVE(INTERP, 1), ACTIVE(DIV, 2), ACTIVE(INTERP, 2)},
     .cpu_plan = "batched", .device_plan = "fused dense"},
    {"at points", BEND, .dim = 2, .Q = 3, .num_elem = 6, .max_points = 13,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {NO_BASIS, .num_comp = 1, .layout = AT_POINTS}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1), ACTIVE(INTERP, 0)},
     .out = {PASSIVE(NONE, 1), ACTIVE(INTERP, 0), ACTIVE(GRAD, 0)},
     .cpu_plan = "batched", .device_plan = "fused points"},
};
// clang-format on

static double Slope(CeedInt b, double x) {
  if (b % 3 == 0) return cos(x);
  if (b % 3 == 1) return x > 0 ? 2 * x : 1;
  return (1 - x * x) / (1 + x * x) / (1 + x * x);
}

// The derivative of Bend. Its inputs are those of Bend, and then the same again with directions for the active ones.
static int BendJacobian(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const MixContext *mix = ctx;

  for (CeedInt g = 0, b = 0; g < mix->num_outputs; g++) {
    for (CeedInt l = 0; l < mix->output_sizes[g]; l++, b++) {
      for (CeedInt q = 0; q < Q; q++) {
        out[g][l * Q + q] = Combine(mix, false, b, Q, q, in) * Slope(b, Combine(mix, true, b, Q, q, in)) *
                            Combine(mix, true, b, Q, q, in + mix->num_inputs);
      }
    }
  }
  return 0;
}

// The derived Jacobian, described for the dense reference as the analytic one. Its state is the vector of space 0.
static RandomOperator Linearize(const RandomOperator *residual) {
  const int      count    = residual->in.num_fields;
  FieldCase     *fields   = Scratch(2 * (size_t)count, sizeof *fields);
  RandomOperator jacobian = *residual;

  for (int f = 0; f < count; f++) {
    fields[f] = fields[count + f] = residual->in.fields[f];
    fields[f].role                = PASSIVE_FIELD;
  }
  jacobian.function      = BendJacobian;
  jacobian.in.fields     = fields;
  jacobian.in.num_fields = 2 * count;
  jacobian.in.lengths[0] = residual->in.lengths[ACTIVE_VECTOR];
  jacobian.in.vectors[0] = Noise(CeedOperatorReturnCeed(residual->op), jacobian.in.lengths[0]);
  for (int v = 0; v < ACTIVE_VECTOR; v++) jacobian.out.vectors[v] = NULL;
  SumacOperatorCreateJacobian(residual->op, jacobian.in.vectors[0], &jacobian.op);
  Keep(jacobian.op);
  return jacobian;
}

static const char *ExpectedPlan(const OperatorCase *spec) {
  if (IsHost()) return strstr(TestResource(), "/serial") ? "plan: reference" : spec->cpu_plan;
  if (ResourceIsOpenCL()) return "the host function, because";
  return strstr(TestResource(), "/ref") ? "plan: staged" : spec->device_plan;
}

// On OpenCL the host runs the derivative, so one case shows all that is particular to it.
static void TestRandomOperators(Ceed ceed) {
  for (const OperatorCase *spec = cases; spec < cases + (ResourceIsOpenCL() ? 1 : COUNT_OF(cases)); spec++) {
    RandomOperator      *residual = RandomOperatorCreate(ceed, spec);
    const RandomOperator jacobian = Linearize(residual);
    const CeedScalar    *stored   = ValuesOf(residual->out.vectors[1]);

    CheckApply(&jacobian);
    CheckAssembly(&jacobian);
    SetCase("%s", spec->why);
    EXPECT_CONTAINS(PlanOf(jacobian.op), ExpectedPlan(spec));
    if (!ResourceIsOpenCL()) ExpectAdjoint(jacobian.op);
    EXPECT_VECTOR(residual->out.vectors[1], stored);
    RandomOperatorDestroy(residual);
  }
}

// Galerkin's coarse operator has the state on the fine basis.
static void TestMultigridLevel(Ceed ceed) {
  if (ResourceIsOpenCL()) return;
  RandomOperator      *residual = RandomOperatorCreate(ceed, cases);
  const RandomOperator jacobian = Linearize(residual);
  Space                space    = SpaceDraw(&residual->domain, (SpaceCase){GAUSS, .P = 2, .num_comp = 2});
  CeedOperator         coarse, prolongation, restriction;

  SpaceCreateObjects(ceed, &space);
  CeedVector u = Noise(ceed, space.l_size), direct = Blank(ceed, space.l_size), galerkin = Blank(ceed, space.l_size);
  CeedVector fine_u = jacobian.in.vectors[ACTIVE_VECTOR], fine_v = jacobian.out.vectors[ACTIVE_VECTOR];

  CeedOperatorMultigridLevelCreate(jacobian.op, Filled(ceed, jacobian.in.lengths[0], 1), space.rstr, space.basis,
                                   &coarse, &prolongation, &restriction);
  CeedOperatorApply(Keep(coarse), u, direct, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(Keep(prolongation), u, fine_u, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(jacobian.op, fine_u, fine_v, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(Keep(restriction), fine_v, galerkin, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(direct, ValuesOf(galerkin));
  SpaceDestroy(&space);
  RandomOperatorDestroy(residual);
}

// The gallery's Scale is linear, and a load has no derivative.
static void TestComposite(Ceed ceed) {
  CeedVector   scale = VECTOR(ceed, 2, 3), state = Noise(ceed, 2);
  CeedOperator term     = Pointwise(ceed, scale, NULL, NULL), jacobian, again;
  CeedOperator residual = SUM(ceed, term, SUM(ceed, Pointwise(ceed, scale, scale, NULL), term));
  CeedScalar   error;

  SumacOperatorCreateJacobian(residual, state, &jacobian);
  SumacOperatorCreateJacobian(Keep(jacobian), state, &again);
  EXPECT_ARRAY(4, AppliedMatrix(Keep(again)), SCALARS(4, 0, 0, 6));
  SumacOperatorCheckJacobian(residual, jacobian, state, &error);
  EXPECT(error < sqrt(CEED_EPSILON));
}

static void TestRefusals(Ceed ceed) {
  CeedOperator op = Keep(PointwiseOperator(ceed, Mix, "", NULL, 2, 1)), jacobian = NULL;
  CeedVector   state = Noise(ceed, 2);

  EXPECT_ERROR(SumacOperatorCreateJacobian(op, state, &jacobian), CEED_ERROR_UNSUPPORTED, "has no source");
  EXPECT_ERROR(SumacOperatorCreateJacobian(op, Noise(ceed, 1), &jacobian), CEED_ERROR_DIMENSION, "state has length 1");
  EXPECT(!jacobian);
  SumacOperatorCreateJacobian(Pointwise(ceed, state, NULL, NULL), Blank(ceed, 2), &jacobian);
  EXPECT_ERROR(CeedOperatorApply(Keep(jacobian), state, Blank(ceed, 2), CEED_REQUEST_IMMEDIATE), CEED_ERROR_BACKEND,
               "");
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestRandomOperators), TEST(TestMultigridLevel), TEST(TestComposite),
                               TEST(TestRefusals)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
