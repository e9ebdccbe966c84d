// Checks the batches that dense bases with Kronecker factors or blocks of zeros can get, with each instruction set.
#include <string.h>

#include "cpu/instruction_sets.h"
#include "support/random_operator.h"

#define DATA(count) \
  { NO_BASIS, .num_comp = (count), .layout = BACKEND_STRIDES }
#define BOTH_MODES(derivative) \
  .in = {PASSIVE(NONE, 1), ACTIVE(INTERP, 0), ACTIVE(derivative, 0)}, .out = {ACTIVE(INTERP, 0), ACTIVE(derivative, 0)}
#define SYMMETRIC .structure = {.kind = SYMMETRIC_PRODUCTS}

// Each last batch is partly filled.
// clang-format off
static const OperatorCase cases[] = {
    {"curls plane by plane", .dim = 3, .Q = 4, .num_elem = 35, .assembly = ASSEMBLE_NOWHERE,
     .spaces = {{DENSE_HCURL, .P = 4, .num_comp = 2, .orientation = SIGNS, SYMMETRIC}, DATA(3)},
     BOTH_MODES(CURL), .cpu_view = "basis: factorised"},
    {"curls alone, from the nodes", .dim = 3, .Q = 5, .num_elem = 19, .assembly = ASSEMBLE_NOWHERE,
     .spaces = {{DENSE_HCURL, .P = 3, .num_comp = 1, .orientation = TRIDIAGONAL, SYMMETRIC}, DATA(2)},
     .in = {PASSIVE(NONE, 1), ACTIVE(CURL, 0)}, .out = {ACTIVE(CURL, 0)}, .cpu_view = "basis: factorised"},
    {"divergences with more nodes than points", .dim = 3, .Q = 4, .num_elem = 19, .assembly = ASSEMBLE_NOWHERE,
     .spaces = {{DENSE_HDIV, .P = 5, .num_comp = 1, .layout = BACKEND_STRIDES, SYMMETRIC}, DATA(6)},
     BOTH_MODES(DIV), .cpu_view = "basis: factorised"},
    {"batches of several vectors", .dim = 2, .Q = 4, .num_elem = 67,
     .spaces = {{DENSE_HDIV, .P = 4, .num_comp = 1, .orientation = SIGNS, SYMMETRIC}, DATA(1)},
     .in = {PASSIVE(NONE, 1), ACTIVE(DIV, 0)}, .out = {ACTIVE(DIV, 0)}, .cpu_view = "basis: factorised"},
    {"single-element batches", .dim = 3, .Q = 5, .num_elem = 2, .assembly = ASSEMBLE_NOWHERE,
     .spaces = {{DENSE_HCURL, .P = 4, .num_comp = 2, .orientation = SIGNS, SYMMETRIC}, DATA(400)},
     BOTH_MODES(CURL), .cpu_view = "elements in a batch: 1\n    basis: factorised"},
    {"matrices from single-element batches", .dim = 2, .Q = 21, .num_elem = 2,
     .spaces = {{DENSE_HCURL, .P = 4, .num_comp = 1, .orientation = SIGNS, SYMMETRIC}, DATA(1)},
     BOTH_MODES(CURL), .cpu_view = "basis: factorised"},
    {"the lowest order", .dim = 3, .Q = 2, .num_elem = 51,
     .spaces = {{DENSE_HCURL, .P = 2, .num_comp = 1, .orientation = SIGNS, SYMMETRIC}, DATA(1)},
     BOTH_MODES(CURL), .cpu_view = "because the dense product is faster at this size"},
    {"classes that the gather sorts", .dim = 3, .Q = 12, .num_elem = 51,
     .spaces = {{DENSE_HCURL, .P = 18, .num_comp = 2, .structure = {.kind = PRISM}}, DATA(1)},
     BOTH_MODES(CURL), .cpu_view = "basis: dense, skipping zeros"},
};
// clang-format on

static void TestBatches(Ceed ceed) {
  for (int s = 0; s < COUNT_OF(instruction_sets); s++) {
    Ceed capped = OpenCapped(instruction_sets[s]);

    CheckOperatorCases(capped, cases, COUNT_OF(cases));
    CeedDestroy(&capped);
    FreeScratch();
  }
}

// Column n of the result is column order[n] of the matrix.
static CeedScalar *Reordered(const CeedScalar *matrix, CeedInt num_rows, CeedInt P, const CeedInt *order) {
  CeedScalar *reordered = Scratch(num_rows * P, sizeof *reordered);

  for (CeedInt i = 0; i < num_rows * P; i++) reordered[i] = matrix[i - i % P + order[i % P]];
  return reordered;
}

// The same functions in another order, as dense matrices.
static void MultiplyOut(Ceed ceed, Space *space) {
  const CeedInt     dim = space->domain->dim, P = space->elem_size, Q = space->domain->num_points;
  const CeedInt     size  = space->domain->num_elem * P;
  CeedInt          *order = Identity(P), *offsets = Scratch(size, sizeof *offsets);
  const CeedScalar *interp, *grad;
  CeedBasis         tensor = space->basis;

  Shuffle(P, P, order);
  for (CeedInt i = 0; i < size; i++) offsets[i] = space->offsets[i - i % P + order[i % P]];
  CeedBasisGetInterp(tensor, &interp);
  CeedBasisGetGrad(tensor, &grad);
  CeedBasisCreateH1(ceed, dim == 2 ? CEED_TOPOLOGY_QUAD : CEED_TOPOLOGY_HEX, space->spec.num_comp, P, Q,
                    Reordered(interp, Q, P, order), Reordered(grad, dim * Q, P, order), NULL, RandomArray(Q),
                    &space->basis);
  CeedBasisDestroy(&tensor);
  CeedElemRestrictionDestroy(&space->rstr);
  CeedElemRestrictionCreate(ceed, space->domain->num_elem, P, space->spec.num_comp, space->comp_stride, space->l_size,
                            CEED_MEM_HOST, CEED_COPY_VALUES, offsets, &space->rstr);
}

// Applies B^T B. Returns the plan view from its count of contractions on, which also gives the scratch memory.
static char *ApplyBothWays(Ceed ceed, const Space *space, CeedEvalMode mode, CeedVector u, CeedVector v) {
  CeedQFunction qf;
  CeedOperator  op;

  CeedQFunctionCreateIdentity(ceed, space->spec.num_comp * SpaceNumDirections(space, mode), mode, mode, &qf);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "input", space->rstr, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "output", space->rstr, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  SumacOperatorViewPlan(op, StartCapture());
  const char *steps = strstr(EndCapture(), "contractions");

  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  return memcpy(Scratch(strlen(steps) + 1, 1), steps, strlen(steps));
}

static void CheckMultipliedOut(Ceed ceed, const Domain *domain, SpaceCase spec, CeedEvalMode mode) {
  Space space = SpaceDraw(domain, spec);

  SpaceCreateObjects(ceed, &space);
  CeedVector u = VectorOf(ceed, space.l_size, RandomArray(space.l_size)), v = VectorOf(ceed, space.l_size, ValuesOf(u));
  const char *steps    = ApplyBothWays(ceed, &space, mode, u, v);
  CeedScalar *expected = ValuesOf(v);

  MultiplyOut(ceed, &space);
  EXPECT_CONTAINS(ApplyBothWays(ceed, &space, mode, u, v), steps);
  EXPECT_VECTOR(v, expected);
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  SpaceDestroy(&space);
}

// A Lagrange basis that arrives as dense matrices, in any order, gets the very steps of the tensor basis.
static void TestMultipliedOutTensors(Ceed ceed) {
  const struct {
    const char *why;
    CeedInt     dim, Q;
    SpaceCase   space;
  } rows[] = {{"cubes", 3, 4, {GAUSS, .P = 3, .num_comp = 1}},
              {"planes", 3, 5, {GAUSS, .P = 4, .num_comp = 3}},
              {"collocated", 3, 4, {LOBATTO, .P = 4, .num_comp = 2, .layout = SEPARATE}},
              {"trilinear", 3, 5, {GAUSS, .P = 2, .num_comp = 3}},
              {"squares", 2, 6, {GAUSS, .P = 5, .num_comp = 2}}};

  for (int r = 0; r < COUNT_OF(rows); r++) {
    const Domain domain = {rows[r].dim, rows[r].Q, 27, .num_points = IntegerPower(rows[r].Q, rows[r].dim)};

    SetCase("%s", rows[r].why);
    Seed(r);
    CheckMultipliedOut(ceed, &domain, rows[r].space, CEED_EVAL_INTERP);
    CheckMultipliedOut(ceed, &domain, rows[r].space, CEED_EVAL_GRAD);
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestBatches), TEST(TestMultipliedOutTensors)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
