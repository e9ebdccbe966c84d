// Dense bases with Kronecker factors or blocks of zeros, against the dense reference.
#include <stdlib.h>
#include <string.h>

#include "support/random_operator.h"
#include "support/small_operator.h"

enum { NUM_SEEDS = 36 };

// Large enough that an answer without it fails the comparison.
#define ERROR (CEED_SCALAR_TYPE == CEED_SCALAR_FP64 ? 1e-7 : 0.1)

#define POINT_DATA \
  { NO_BASIS, .num_comp = 2, .layout = BACKEND_STRIDES }
// The values and a derivative of space 0, with the point data of space 1.
#define BOTH_MODES(derivative) \
  .in = {PASSIVE(NONE, 1), ACTIVE(INTERP, 0), ACTIVE(derivative, 0)}, .out = {ACTIVE(INTERP, 0), ACTIVE(derivative, 0)}
#define VIEW(words) .cpu_view = (words), .device_view = NULL

// clang-format off
static const OperatorCase products[] = {
    {"Nedelec hexahedra with flipped edges", .dim = 3, .Q = 4, .num_elem = 5,
     .spaces = {{DENSE_HCURL, .P = 4, .num_comp = 1, .orientation = SIGNS, .structure = {.kind = SYMMETRIC_PRODUCTS}},
                POINT_DATA},
     BOTH_MODES(CURL), VIEW("factorised, 3x4x4 + 4x3x4 + 4x4x3 nodes at 4x4x4 points"), .assembly = ASSEMBLE_EVERYWHERE},
    {"Raviart-Thomas hexahedra of unequal sides, with z fastest", .dim = 3, .Q = 4, .num_elem = 5,
     .spaces = {{DENSE_HDIV, .P = 4, .num_comp = 1, .layout = SEPARATE, .numbering = REPEATING,
                 .structure = {RANDOM_PRODUCTS, .more_nodes = {1}, .more_points = {0, 1}, .is_z_fastest = true}},
                POINT_DATA},
     BOTH_MODES(DIV), VIEW("factorised, 3x3x5 + 3x4x4 + 4x3x4 nodes at 4x5x4 points")},
    {"scaled Nedelec quadrilaterals, with tridiagonal orientations and two components", .dim = 2, .Q = 7, .num_elem = 9,
     .spaces = {{DENSE_HCURL, .P = 7, .num_comp = 2, .numbering = SCATTERED, .orientation = TRIDIAGONAL,
                 .structure = {SYMMETRIC_PRODUCTS, .is_scaled = true, .has_negated_derivative = true}},
                POINT_DATA},
     BOTH_MODES(CURL), VIEW("factorised, 6x7 + 7x6 nodes at 7x7 points")},
    {"a shuffled H1 basis with fewer points than nodes, and its weights", .dim = 3, .Q = 4, .num_elem = 3,
     .spaces = {{DENSE_H1, .P = 5, .num_comp = 2, .structure = {.kind = SYMMETRIC_PRODUCTS}}},
     .in = {PASSIVE(WEIGHT, 0), ACTIVE(GRAD, 0)}, .out = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0)},
     VIEW("factorised, 5x5x5 nodes at 4x4x4 points")},
    {"from Nedelec to Raviart-Thomas elements, on a mesh with a tensor basis", .dim = 3, .Q = 4, .num_elem = 6,
     .spaces = {{DENSE_HCURL, .P = 4, .num_comp = 1, .orientation = TRIDIAGONAL, .structure = {.kind = SYMMETRIC_PRODUCTS}},
                {DENSE_HDIV, .P = 4, .num_comp = 1, .orientation = SIGNS, .structure = {.kind = SYMMETRIC_PRODUCTS}},
                {GAUSS, .P = 2, .num_comp = 3}},
     .in = {PASSIVE(GRAD, 2), ACTIVE(CURL, 0)}, .out = {ACTIVE(INTERP, 1)},
     VIEW("factorised, 4x3x3 + 3x4x3 + 3x3x4 nodes at 4x4x4 points")},
};

static const OperatorCase zeros[] = {
    {"Nedelec prisms", .dim = 3, .Q = 48, .num_elem = 10,
     .spaces = {{DENSE_HCURL, .P = 90, .num_comp = 1, .orientation = TRIDIAGONAL, .structure = {.kind = PRISM}},
                POINT_DATA},
     BOTH_MODES(CURL), VIEW("dense, skipping zeros in classes of 30 + 60 nodes, because its element is not a")},
    {"Raviart-Thomas prisms with two components", .dim = 3, .Q = 41, .num_elem = 9,
     .spaces = {{DENSE_HDIV, .P = 69, .num_comp = 2, .orientation = SIGNS, .structure = {.kind = PRISM}}, POINT_DATA},
     BOTH_MODES(DIV), VIEW("dense, skipping zeros in classes of")},
};

static const OperatorCase perturbed[] = {
    {"one wrong value", .dim = 3, .Q = 4, .num_elem = 3,
     .spaces = {{DENSE_HDIV, .P = 4, .num_comp = 1, .structure = {SYMMETRIC_PRODUCTS, .value_error = ERROR}}, POINT_DATA},
     BOTH_MODES(DIV), VIEW("because its")},
    {"one wrong entry of a curl", .dim = 3, .Q = 4, .num_elem = 3,
     .spaces = {{DENSE_HCURL, .P = 4, .num_comp = 1, .structure = {SYMMETRIC_PRODUCTS, .derivative_error = ERROR}},
                POINT_DATA},
     BOTH_MODES(CURL), VIEW("because its matrices differ from products of 1D ones by more than rounding")},
    {"one entry in a prism's block of zeros", .dim = 3, .Q = 48, .num_elem = 3,
     .spaces = {{DENSE_HCURL, .P = 90, .num_comp = 1, .structure = {PRISM, .value_error = ERROR}}, POINT_DATA},
     BOTH_MODES(CURL), VIEW("dense, skipping zeros in classes of")},
};
// clang-format on

// Some resources take only the first cases by default: a device needs a second to compile each kernel, and `ref`, which
// looks for no structure, is slow to assemble.
static bool IsThorough(void) {
  const bool is_slow = !IsHost() || strstr(TestResource(), "/ref") || strstr(TestResource(), "/memcheck");

  return !is_slow || getenv("SUMAC_TEST_THOROUGH");
}

static void TestProducts(Ceed ceed) { CheckOperatorCases(ceed, products, IsThorough() ? COUNT_OF(products) : 3); }
static void TestZeros(Ceed ceed) { CheckOperatorCases(ceed, zeros, IsThorough() ? COUNT_OF(zeros) : 1); }
static void TestPerturbed(Ceed ceed) { CheckOperatorCases(ceed, perturbed, IsThorough() ? COUNT_OF(perturbed) : 1); }

static CeedEvalMode DerivativeOf(BasisKind kind) {
  return kind == DENSE_H1 ? CEED_EVAL_GRAD : kind == DENSE_HDIV ? CEED_EVAL_DIV : CEED_EVAL_CURL;
}

// Every 18 seeds give each space in 2D and 3D with each kind of orientation.
static OperatorCase SeededCase(int seed) {
  OperatorCase spec  = {"", .dim = 3 - seed % 2, .spaces = {{.basis = DENSE_HCURL - seed % 3}, POINT_DATA},
                        .in = {PASSIVE(NONE, 1)}};
  SpaceCase   *space = &spec.spaces[0];

  Seed(seed);
  spec.Q             = 2 + RandomBelow(spec.dim == 3 ? 3 : 7);
  spec.num_elem      = 1 + RandomBelow(12);
  space->P           = 2 + RandomBelow(spec.dim == 3 ? 3 : 7);
  space->num_comp    = 1 + RandomBelow(space->P > 3 ? 2 : 3);
  space->layout      = RandomBelow(2) ? INTERLACED : SEPARATE;
  space->numbering   = RandomBelow(REPEATING + 1);
  space->orientation = seed / 6 % 3;
  space->structure   = RandomProducts();
  const int modes    = 1 + RandomBelow(3);
  int       count    = 0;

  if (modes & 1) spec.out[count++] = (FieldCase)ACTIVE(INTERP, 0);
  if (modes & 2) spec.out[count++] = (FieldCase){ACTIVE_FIELD, DerivativeOf(space->basis), 0};
  for (int f = 0; f < count; f++) spec.in[1 + f] = spec.out[f];
  return spec;
}

static void TestSeededOperators(Ceed ceed) {
  for (int seed = 0; IsThorough() && seed < NUM_SEEDS; seed++) {
    OperatorCase spec = SeededCase(seed);
    char         why[32];

    snprintf(why, sizeof why, "seed %d", seed);
    spec.why = why;
    CheckOperatorCases(ceed, &spec, 1);
    FreeScratch();
  }
}

// Takes [row][column][element], the host's layout, to that of the resource under test.
static CeedScalar *InOwnLayout(CeedScalar *values, CeedInt num_rows, CeedInt num_columns, CeedInt num_elem) {
  if (IsHost()) return values;
  CeedScalar *moved = Scratch(num_rows * num_columns * num_elem, sizeof *moved);

  for (CeedInt row = 0; row < num_rows; row++) {
    for (CeedInt i = 0; i < num_columns * num_elem; i++) {
      moved[(row * num_elem + i % num_elem) * num_columns + i / num_elem] = values[row * num_columns * num_elem + i];
    }
  }
  return moved;
}

// Compares a call on the second space with the same on the first, which is the reference's. The transpose adds.
static void CheckBasisCall(const Ceed *ceeds, const Space *spaces, CeedEvalMode mode, CeedTransposeMode t_mode) {
  const CeedInt num_elem = spaces->domain->num_elem, num_comp = spaces->spec.num_comp;
  const CeedInt rows[]    = {num_comp, num_comp * SpaceNumDirections(spaces, mode)};
  const CeedInt columns[] = {spaces->elem_size, spaces->domain->num_points};
  const int     in = t_mode == CEED_TRANSPOSE, out = !in;
  CeedVector    vectors[2][2];  // By backend, and then at nodes and at points.

  for (int side = 0; side < 2; side++) {
    const CeedSize length = (CeedSize)rows[side] * columns[side] * num_elem;
    CeedScalar    *values = RandomArray(length);

    vectors[0][side] = VectorOf(ceeds[0], length, values);
    vectors[1][side] = VectorOf(ceeds[1], length, InOwnLayout(values, rows[side], columns[side], num_elem));
  }
  for (int k = 0; k < 2; k++) {
    (in ? CeedBasisApplyAdd : CeedBasisApply)(spaces[k].basis, num_elem, t_mode, mode, vectors[k][in], vectors[k][out]);
  }
  EXPECT_VECTOR(vectors[1][out], InOwnLayout(ValuesOf(vectors[0][out]), rows[out], columns[out], num_elem));
  for (int i = 0; i < 4; i++) CeedVectorDestroy(&vectors[i / 2][i % 2]);
}

static void CheckBasisCalls(const Ceed *ceeds, const OperatorCase *spec) {
  const CeedInt num_points = StructureNumPoints(&spec->spaces[0].structure, spec->dim, spec->Q);
  const Domain  domain     = {spec->dim, spec->Q, 3 * spec->num_elem, .num_points = num_points};
  Space         spaces[2];

  for (int k = 0; k < 2; k++) {
    Seed(num_points);
    spaces[k] = SpaceDraw(&domain, spec->spaces[0]);
    SpaceCreateObjects(ceeds[k], &spaces[k]);
  }
  for (int call = 0; call < 4; call++) {
    CheckBasisCall(ceeds, spaces, call / 2 ? DerivativeOf(spaces->spec.basis) : CEED_EVAL_INTERP,
                   call % 2 ? CEED_TRANSPOSE : CEED_NOTRANSPOSE);
  }
  for (int k = 0; k < 2; k++) SpaceDestroy(&spaces[k]);
}

static void TestBasisCalls(Ceed ceed) {
  Ceed                      ceeds[] = {OpenCeed("/cpu/self/ref/serial"), ceed};
  const OperatorCase *const rows[]  = {&products[0], &zeros[1], &perturbed[0], &perturbed[1], &perturbed[2]};

  for (int r = 0; r < (IsThorough() ? COUNT_OF(rows) : 1); r++) {
    SetCase("%s", rows[r]->why);
    CheckBasisCalls(ceeds, rows[r]);
  }
  for (int seed = 0; IsThorough() && seed < NUM_SEEDS; seed++) {
    const OperatorCase spec = SeededCase(seed);

    SetCase("seed %d", seed);
    CheckBasisCalls(ceeds, &spec);
  }
  CeedDestroy(&ceeds[0]);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestProducts), TEST(TestZeros), TEST(TestPerturbed), TEST(TestSeededOperators),
                        TEST(TestBasisCalls)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
