// The structure that is found in dense bases, and the reasons that are given for the others.
#include <math.h>

#include "core/analysis/basis_view.h"
#include "support/structured_basis.h"

// Far below any test's tolerance, and still far above rounding.
#define SMALL_ERROR (CEED_SCALAR_TYPE == CEED_SCALAR_FP64 ? 1e-12 : 1e-3)

static const CeedFESpace spaces[] = {CEED_FE_SPACE_H1, CEED_FE_SPACE_HDIV, CEED_FE_SPACE_HCURL};

static const KroneckerBasis *FactorsOf(CeedBasis basis) {
  const KroneckerBasis *factors;

  KroneckerBasisOf(Keep(basis), &factors, NULL);
  return factors;
}

static const char *ViewOf(CeedBasis basis) {
  const KroneckerBasis *factors;
  const ZeroBlocks     *zeros;
  const char           *reason;
  Text                  text = {0};

  KroneckerBasisOf(Keep(basis), &factors, &reason);
  ZeroBlocksOf(basis, &zeros);
  if (factors) DescribeFactorisedBasis(factors, &text);
  else DescribeDenseBasis(zeros, reason, &text);
  fputs(TextString(&text), StartCapture());
  TextFree(&text);
  return EndCapture();
}

static double TermEntry(const KroneckerBasis *factors, KroneckerTerm term, CeedInt point, CeedInt product) {
  const NodeBlock *block = &factors->blocks[term.block];
  double           entry = term.sign * factors->scales[block->first + product];

  for (int axis = 0; axis < factors->num_axes; point /= factors->Q[axis], product /= block->P[axis], axis++) {
    entry *= LineMatrixEntry((axis == term.axis ? block->slopes : block->values)[axis], point % factors->Q[axis],
                             product % block->P[axis]);
  }
  return entry;
}

static void CheckProducts(CeedBasis basis, const KroneckerBasis *factors, CeedEvalMode mode, const KroneckerSum *sums) {
  const CeedInt P = basis->num_nodes, Q = basis->num_points;

  for (int d = 0; d < BasisNumDirections(basis, mode); d++) {
    CeedScalar *matrix = Scratch(Q * P, sizeof *matrix);

    for (const KroneckerTerm *term = sums[d].terms; term < sums[d].terms + sums[d].num_terms; term++) {
      const NodeBlock *block = &factors->blocks[term->block];

      for (CeedInt i = 0; i < Q * block->P[0] * block->P[1] * block->P[2]; i++) {
        matrix[i % Q * P + factors->nodes[block->first + i / Q]] += TermEntry(factors, *term, i % Q, i / Q);
      }
    }
    EXPECT_ARRAY(Q * P, matrix, BasisFactor(basis, mode, d, 0).values);
  }
}

// The same seed gives the same basis, but for the error.
static CeedBasis SeededBasis(Ceed ceed, int seed, double value_error, double derivative_error) {
  Seed(seed);
  Structure     structure = RandomProducts();
  const CeedInt P = 2 + RandomBelow(3), Q = 3 + RandomBelow(2);

  structure.value_error      = value_error;
  structure.derivative_error = derivative_error;
  return StructuredBasis(ceed, &structure, spaces[seed % 3], 2 + seed % 2, 1, P, Q);
}

static void TestFactorsGiveTheMatrices(Ceed ceed) {
  for (int seed = 0; seed < 120; seed++) {
    SetCase("seed %d", seed);
    const CeedBasis       basis   = SeededBasis(ceed, seed, 0, 0);
    const KroneckerBasis *factors = FactorsOf(basis);

    EXPECT(factors != NULL);
    if (!factors) continue;
    CheckProducts(basis, factors, CEED_EVAL_INTERP, factors->values);
    CheckProducts(basis, factors, BasisDerivativeMode(basis), factors->derivative);
  }
}

static void TestOneWrongEntryLeavesItDense(Ceed ceed) {
  for (int seed = 0; seed < 120; seed++) {
    SetCase("seed %d", seed);
    EXPECT(!FactorsOf(SeededBasis(ceed, seed, SMALL_ERROR, 0)));
    EXPECT(!FactorsOf(SeededBasis(ceed, seed, 0, SMALL_ERROR)));
  }
}

// Every block's closed families must be one and the same, and likewise its open ones.
static void CheckNormalForm(const KroneckerBasis *factors, CeedInt P) {
  const CeedScalar *shared[2][3] = {{NULL}};

  EXPECT(factors->has_unit_scales);
  for (const NodeBlock *block = factors->blocks; block < factors->blocks + factors->num_blocks; block++) {
    for (int axis = 0; axis < factors->num_axes; axis++) {
      const bool       is_closed = block->P[axis] == P;
      const LineMatrix tables[]  = {block->values[axis], block->slopes[axis], block->collocated[axis]};

      for (int t = 0; t < (is_closed ? 3 : 1); t++) {
        if (!shared[is_closed][t]) shared[is_closed][t] = tables[t].values;
        EXPECT(tables[t].values == shared[is_closed][t]);
        if (tables[t].values) EXPECT_EQUAL(LineMatrixParity(tables[t]), t ? -1 : 1);
      }
      EXPECT_EQUAL(block->slopes[axis].values != NULL, is_closed);
    }
  }
}

static void TestNormalForm(Ceed ceed) {
  for (int i = 0; i < 36; i++) {
    const CeedInt   dim = 2 + i % 2, P = 2 + i / 6;
    const Structure structure = {SYMMETRIC_PRODUCTS, .is_z_fastest = P % 2};

    SetCase("space %d, dim %d, P %d", i % 3, dim, P);
    const KroneckerBasis *factors = FactorsOf(StructuredBasis(ceed, &structure, spaces[i % 3], dim, 1, P, 3 + i % 5));

    EXPECT(factors != NULL);
    if (factors) CheckNormalForm(factors, P);
  }
}

// A tensor basis, multiplied out.
static CeedBasis DenseLagrange(Ceed ceed, CeedInt dim, CeedInt P, CeedInt Q, CeedQuadMode mode) {
  const CeedScalar *interp, *grad;
  CeedBasis         tensor, dense;

  CeedBasisCreateTensorH1Lagrange(ceed, dim, 1, P, Q, mode, &tensor);
  CeedBasisGetInterp(Keep(tensor), &interp);
  CeedBasisGetGrad(tensor, &grad);
  CeedBasisCreateH1(ceed, tensor->topology, 1, tensor->num_nodes, tensor->num_points, interp, grad, NULL, NULL, &dense);
  return dense;
}

static void TestLagrangeKeepsItsOrder(Ceed ceed) {
  for (CeedInt P = 2; P <= 12; P++) {
    SetCase("P %d", P);
    const CeedBasis basis = DenseLagrange(ceed, P < 8 ? 3 : 2, P, P + P % 2, P % 4 ? CEED_GAUSS : CEED_GAUSS_LOBATTO);
    const KroneckerBasis *factors = FactorsOf(basis);

    EXPECT(factors != NULL);
    if (!factors) continue;
    CheckNormalForm(factors, P);
    EXPECT(factors->blocks[0].collocated[0].values != NULL);
    EXPECT_EQUAL(LineMatrixIsIdentity(factors->blocks[0].values[0]), P % 4 == 0);
    for (CeedInt n = 0; n < basis->num_nodes; n++) EXPECT(factors->nodes[n] == n && factors->scales[n] == 1);
  }
}

static CeedBasis QuadOf(Ceed ceed, CeedInt P, CeedInt Q, const CeedScalar *interp, const CeedScalar *grad) {
  CeedBasis basis;

  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_QUAD, 1, P, Q, interp, grad, NULL, NULL, &basis);
  return basis;
}

static void TestViews(Ceed ceed) {
  const Structure  uneven = {RANDOM_PRODUCTS, .more_nodes = {0, 1}, .more_points = {2, 0}};
  const Structure  wrong  = {SYMMETRIC_PRODUCTS, .derivative_error = SMALL_ERROR};
  const CeedScalar ones[] = {1, 1, 1, 1, 1, 1, 1, 1}, not_finite[] = {1, NAN, 1, 1, 1, 1, INFINITY, 1};

  EXPECT_STRING(ViewOf(StructuredBasis(ceed, &uneven, CEED_FE_SPACE_HCURL, 2, 1, 3, 3)),
                "basis: factorised, 2x4 + 3x3 nodes at 5x3 points\n");
  EXPECT_STRING(ViewOf(DenseLagrange(ceed, 3, 4, 2, CEED_GAUSS)), "basis: factorised, 4x4x4 nodes at 2x2x2 points\n");
  EXPECT_STRING(ViewOf(QuadOf(ceed, 1, 16, (CeedScalar[]){1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, NULL)),
                "basis: factorised, 1x1 nodes at 4x4 points\n");
  EXPECT_CONTAINS(ViewOf(StructuredBasis(ceed, &wrong, CEED_FE_SPACE_H1, 3, 1, 3, 4)),
                  "dense, because its matrices differ");
  EXPECT_CONTAINS(ViewOf(QuadOf(ceed, 9, 16, RandomArray(9 * 16), RandomArray(2 * 9 * 16))), "not the products");
  EXPECT_CONTAINS(ViewOf(QuadOf(ceed, 2, 4, ones, NULL)), "not the products");
  EXPECT_CONTAINS(ViewOf(QuadOf(ceed, 1, 7, ones, NULL)), "cannot form a grid");
  EXPECT_CONTAINS(ViewOf(QuadOf(ceed, 4, 1, ones, ones)), "cannot form a grid");
  EXPECT_CONTAINS(ViewOf(QuadOf(ceed, 4, 4, NULL, NULL)), "zero at every point");
  EXPECT_CONTAINS(ViewOf(QuadOf(ceed, 1, 4, not_finite, NULL)), "not finite");
  EXPECT_CONTAINS(ViewOf(QuadOf(ceed, 1, 4, ones, not_finite)), "not finite");
  EXPECT_STRING(ViewOf(StructuredBasis(ceed, &(Structure){.kind = PRISM}, CEED_FE_SPACE_HCURL, 3, 1, 36, 18)),
                "basis: dense, skipping zeros in classes of 12 + 24 nodes, because its element is not a quadrilateral "
                "or a hexahedron\n");
}

// Returns the share of the dense work that is left.
static double CheckZeros(CeedBasis basis, const ZeroBlocks *zeros, CeedEvalMode mode) {
  const int num_directions = BasisNumDirections(basis, mode);
  CeedInt   place = 0, work = 0;

  for (const NodeClass *class = zeros->classes; class < zeros->classes + zeros->num_classes; class ++) {
    const unsigned mask = mode == CEED_EVAL_INTERP ? class->values : class->derivative;

    EXPECT_EQUAL(class->first, place);
    work += __builtin_popcount(mask) * class->count;
    for (; place < class->first + class->count; place++) {
      for (CeedInt row = 0; row < num_directions * basis->num_points; row++) {
        EXPECT(mask >> row / basis->num_points & 1 ||
               LineMatrixEntry(BasisFactor(basis, mode, 0, 0), row, zeros->nodes[place]) == 0);
      }
    }
  }
  EXPECT_EQUAL(place, basis->num_nodes);
  return (double)work / (num_directions * basis->num_nodes);
}

static void TestZeroBlocks(Ceed ceed) {
  enum { P = 192, Q = 2 };
  CeedScalar       *interp = RandomArray(3 * Q * P), *curl = RandomArray(3 * Q * P);
  const ZeroBlocks *zeros;
  CeedBasis         basis;

  for (int is_perturbed = 0; is_perturbed < 2; is_perturbed++) {
    basis = Keep(StructuredBasis(ceed, &(Structure){PRISM, .value_error = is_perturbed * 1e-20}, CEED_FE_SPACE_HCURL, 3,
                                 1, 36, 18));
    ZeroBlocksOf(basis, &zeros);
    EXPECT(zeros && (CheckZeros(basis, zeros, CEED_EVAL_INTERP) > 5. / 9) == is_perturbed);
    EXPECT(zeros && CheckZeros(basis, zeros, CEED_EVAL_CURL) < 1);
  }
  // A derivative of zeros, as a matrix that poses as a basis has, is no reason for classes.
  CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_TET, 1, P, Q, interp, NULL, NULL, NULL, &basis);
  ZeroBlocksOf(Keep(basis), &zeros);
  EXPECT(!zeros);
  // Nor are the few zeros of a linear tetrahedron.
  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_TET, 1, 4, 1, interp, (CeedScalar[]){-1, 1, 0, 0, -1, 0, 1, 0, -1, 0, 0, 1},
                    NULL, NULL, &basis);
  ZeroBlocksOf(Keep(basis), &zeros);
  EXPECT(!zeros);
  // All 64 patterns occur, so most must merge.
  for (int i = 0; i < 3 * Q * P; i++) {
    if (i % P >> i / (Q * P) & 1) interp[i] = 0;
    if (i % P >> i / (Q * P) & 8) curl[i] = 0;
  }
  CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_TET, 1, P, Q, interp, curl, NULL, NULL, &basis);
  ZeroBlocksOf(Keep(basis), &zeros);
  EXPECT(zeros && CheckZeros(basis, zeros, CEED_EVAL_INTERP) + CheckZeros(basis, zeros, CEED_EVAL_CURL) < 1.75);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestFactorsGiveTheMatrices),
                        TEST(TestOneWrongEntryLeavesItDense),
                        TEST(TestNormalForm),
                        TEST(TestLagrangeKeepsItsOrder),
                        TEST(TestViews),
                        TEST(TestZeroBlocks)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
