// What a basis holds: quadrature rules, Lagrange tables, derived matrices, projections and views.
#include <math.h>

#include "support/test.h"

enum { MAX_SIZE = 24 };

static CeedBasis Lagrange(Ceed ceed, CeedInt dim, CeedInt P, CeedInt Q, CeedQuadMode mode) {
  CeedBasis basis;

  CeedBasisCreateTensorH1Lagrange(ceed, dim, 1, P, Q, mode, &basis);
  return basis;
}

static double Slope(double x, int degree) { return degree ? degree * pow(x, degree - 1) : 0; }

// For claims about the last few places, which EXPECT_CLOSE would not notice.
static bool IsWithin(double num_roundings, long double actual, long double expected) {
  return fabsl(actual - expected) <= num_roundings * CEED_EPSILON;
}

static void TestQuadratureIsExact(Ceed ceed) {
  CeedScalar x[64], w[64];

  for (int is_lobatto = 0; is_lobatto < 2; is_lobatto++) {
    for (int Q = 1 + is_lobatto; Q <= COUNT_OF(x); Q++) {
      SetCase("%s, Q = %d", CeedQuadModes[is_lobatto], Q);
      (is_lobatto ? CeedLobattoQuadrature : CeedGaussQuadrature)(Q, x, w);
      for (int i = 0; i < Q; i++) EXPECT(x[i] == -x[Q - 1 - i] && w[i] == w[Q - 1 - i] && (!i || x[i - 1] < x[i]));
      if (is_lobatto) EXPECT(x[0] == -1);
      for (int degree = 0; degree < 2 * (Q - is_lobatto); degree += 2) {
        long double integral = 0;

        for (int i = 0; i < Q; i++) integral += w[i] * powl(x[i], degree);
        EXPECT(IsWithin(4, integral, 2.0L / (degree + 1)));
      }
    }
  }
  EXPECT_ERROR(CeedGaussQuadrature(0, x, w), CEED_ERROR_DIMENSION, "");
  EXPECT_ERROR(CeedLobattoQuadrature(1, x, w), CEED_ERROR_DIMENSION, "");
}

static void ExpectParity(int count, const CeedScalar *matrix, int parity) {
  for (int i = 0; i < count; i++) {
    EXPECT(IsWithin(4 * fmax(1, fabs(matrix[i])), matrix[i], parity * matrix[count - 1 - i]));
  }
}

static void ExpectLagrangeTables(CeedBasis basis, int P, int Q) {
  const CeedScalar *x, *B, *G;
  CeedScalar        nodes[MAX_SIZE] = {0}, D[MAX_SIZE * MAX_SIZE];

  if (P > 1) CeedLobattoQuadrature(P, nodes, NULL);
  CeedBasisGetQRef(basis, &x);
  CeedBasisGetInterp1D(basis, &B);
  CeedBasisGetGrad1D(basis, &G);
  ExpectParity(Q * P, B, 1);
  ExpectParity(Q * P, G, -1);
  for (int degree = 0; degree < P; degree++) {
    for (int i = 0; i < Q; i++) {
      long double value = 0, slope = 0;

      for (int j = 0; j < P; j++) value += B[i * P + j] * powl(nodes[j], degree);
      for (int j = 0; j < P; j++) slope += G[i * P + j] * powl(nodes[j], degree);
      EXPECT(IsWithin(4 + P, value, powl(x[i], degree)) && IsWithin(8 * P * P, slope, Slope(x[i], degree)));
    }
  }
  if (Q < P) return;
  CeedBasisGetCollocatedGrad(basis, D);
  ExpectParity(Q * Q, D, -1);
  for (int i = 0; i < Q * P; i++) {
    long double entry = 0;

    for (int k = 0; k < Q; k++) entry += (long double)D[i / P * Q + k] * B[k * P + i % P];
    EXPECT(IsWithin(16 * P * P, entry, G[i]));
  }
}

static void TestLagrangeTables(Ceed ceed) {
  for (CeedQuadMode mode = CEED_GAUSS; mode <= CEED_GAUSS_LOBATTO; mode++) {
    for (int P = 1; P <= MAX_SIZE; P++) {
      for (int Q = mode == CEED_GAUSS ? 1 : 2; Q <= MAX_SIZE; Q += Q < P - 2 || Q > P + 1 ? 3 : 1) {
        CeedBasis basis = Lagrange(ceed, 1, P, Q, mode);
        bool      is_collocated;

        SetCase("%s, P = %d, Q = %d", CeedQuadModes[mode], P, Q);
        ExpectLagrangeTables(basis, P, Q);
        CeedBasisIsCollocated(basis, &is_collocated);
        EXPECT_EQUAL(is_collocated, P == Q && (mode == CEED_GAUSS_LOBATTO || P == 1));
        CeedBasisDestroy(&basis);
      }
    }
  }
}

// The quadratic shape functions are (x^2 - x) / 2, 1 - x^2 and (x^2 + x) / 2, and x^2 = (T_0 + T_2) / 2.
static void TestChebyshevCoefficients(Ceed ceed) {
  CeedBasis  basis = Lagrange(ceed, 2, 3, 4, CEED_GAUSS);
  CeedScalar coefficients[12];

  CeedBasisGetChebyshevInterp1D(basis, coefficients);
  EXPECT_ARRAY(12, coefficients, (CeedScalar[]){0.25, 0.5, 0.25, -0.5, 0, 0.5, 0.25, -0.5, 0.25, 0, 0, 0});
  CeedBasisDestroy(&basis);
}

static void TestTensorGetters(Ceed ceed) {
  const CeedScalar B[] = {1, 2}, G[] = {3, 5}, *matrix;
  CeedBasis        basis, copy       = NULL;
  CeedElemTopology topology;
  CeedInt          sizes[6];
  CeedScalar       D[1];
  Ceed             owner;

  CeedBasisCreateTensorH1(ceed, 2, 7, 2, 1, B, G, NULL, (CeedScalar[]){-4}, &basis);
  CeedBasisReferenceCopy(basis, &copy);
  CeedBasisDestroy(&basis);
  CeedBasisGetDimension(copy, &sizes[0]);
  CeedBasisGetNumComponents(copy, &sizes[1]);
  CeedBasisGetNumNodes(copy, &sizes[2]);
  CeedBasisGetNumNodes1D(copy, &sizes[3]);
  CeedBasisGetNumQuadraturePoints(copy, &sizes[4]);
  CeedBasisGetNumQuadraturePoints1D(copy, &sizes[5]);
  for (int i = 0; i < COUNT_OF(sizes); i++) EXPECT_EQUAL(sizes[i], ((CeedInt[]){2, 7, 4, 2, 1, 1})[i]);
  CeedBasisGetTopology(copy, &topology);
  EXPECT_EQUAL(topology, CEED_TOPOLOGY_QUAD);
  CeedBasisGetInterp(copy, &matrix);
  EXPECT_ARRAY(4, matrix, (CeedScalar[]){1, 2, 2, 4});
  CeedBasisGetGrad(copy, &matrix);
  EXPECT_ARRAY(8, matrix, (CeedScalar[]){3, 5, 6, 10, 3, 6, 5, 10});
  CeedBasisGetQWeights(copy, &matrix);
  EXPECT_CLOSE(matrix[0], -4);
  CeedBasisGetDiv(copy, &matrix);
  EXPECT(!matrix);
  EXPECT_ERROR(CeedBasisGetCollocatedGrad(copy, D), CEED_ERROR_UNSUPPORTED, "Q >= P");
  CeedBasisGetCeed(copy, &owner);
  EXPECT(owner == ceed && CeedBasisReturnCeed(copy) == ceed);
  CeedDestroy(&owner);
  CeedBasisReference(basis = copy);
  CeedBasisDestroy(&copy);
  CeedBasisDestroy(&basis);
}

static void TestNonTensorGetters(Ceed ceed) {
  const CeedScalar *curl = RandomArray(3 * 2 * 6), *matrix;
  CeedBasis         basis;
  CeedFESpace       space;
  CeedInt           count;
  bool              is_tensor;

  CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_TET, 1, 6, 2, NULL, curl, NULL, NULL, &basis);
  CeedBasisGetFESpace(basis, &space);
  CeedBasisIsTensor(basis, &is_tensor);
  CeedBasisGetNumQuadratureComponents(basis, CEED_EVAL_INTERP, &count);
  EXPECT(space == CEED_FE_SPACE_HCURL && !is_tensor && count == 3);
  CeedBasisGetCurl(basis, &matrix);
  EXPECT(matrix != curl);
  EXPECT_ARRAY(36, matrix, curl);
  CeedBasisGetInterp(basis, &matrix);
  EXPECT_ARRAY(36, matrix, (CeedScalar[36]){0});
  CeedBasisGetGrad(basis, &matrix);
  EXPECT(!matrix);
  EXPECT_ERROR(CeedBasisGetNumNodes1D(basis, &count), CEED_ERROR_MINOR, "tensor");
  EXPECT_ERROR(CeedBasisGetInterp1D(basis, &matrix), CEED_ERROR_MINOR, "tensor");
  CeedBasisGetTopologyDimension(CEED_TOPOLOGY_PRISM, &count);
  EXPECT_EQUAL(count, 3);
  CeedBasisDestroy(&basis);
}

static void TestBadConstructors(Ceed ceed) {
  static const struct {
    CeedInt      dim, num_comp, P, Q;
    CeedQuadMode mode;
    const char  *part;
  } cases[] = {
      {0, 1, 2, 2, CEED_GAUSS, "dim is 0"},        {99, 1, 1, 1, CEED_GAUSS, "dim is 99"},
      {1, 0, 2, 2, CEED_GAUSS, "num_comp is 0"},   {1, 1, 0, 2, CEED_GAUSS, "0 and 2"},
      {1, 1, 2, -1, CEED_GAUSS, "2 and -1"},       {1, 1, 2, 1, CEED_GAUSS_LOBATTO, "Q is 1"},
      {1, 1, INT32_MAX, 2, CEED_GAUSS, "at most"}, {4, 1, 2, 256, CEED_GAUSS, "must fit"},
  };
  CeedBasis basis = CEED_BASIS_NONE;

  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedBasisCreateTensorH1Lagrange(ceed, cases[i].dim, cases[i].num_comp, cases[i].P, cases[i].Q,
                                                 cases[i].mode, &basis),
                 CEED_ERROR_DIMENSION, cases[i].part);
  }
  EXPECT_ERROR(CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, 7, &basis), CEED_ERROR_MINOR, "quad_mode is 7");
  EXPECT_ERROR(CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, CEED_GAUSS, NULL), CEED_ERROR_INCOMPATIBLE, "NULL");
  EXPECT_ERROR(CeedBasisCreateH1(ceed, 0x20003, 1, 1, 1, NULL, NULL, NULL, NULL, &basis), CEED_ERROR_MINOR, "0x20003");
  EXPECT_ERROR(CeedBasisCreateHdiv(ceed, CEED_TOPOLOGY_HEX, 1, INT32_MAX, INT32_MAX, NULL, NULL, NULL, NULL, &basis),
               CEED_ERROR_MAJOR, "memory");
  EXPECT(basis == CEED_BASIS_NONE);
}

static CeedBasis NonTensorCopy(CeedBasis tensor) {
  const CeedScalar *interp, *grad;
  CeedInt           P, Q;
  CeedBasis         copy;

  CeedBasisGetNumNodes(tensor, &P);
  CeedBasisGetNumQuadraturePoints(tensor, &Q);
  CeedBasisGetInterp(tensor, &interp);
  CeedBasisGetGrad(tensor, &grad);
  CeedBasisCreateH1(CeedBasisReturnCeed(tensor), CEED_TOPOLOGY_QUAD, 1, P, Q, interp, grad, NULL, NULL, &copy);
  return copy;
}

// Projecting into a richer space evaluates at its nodes, which a Gauss-Lobatto basis does directly.
static void TestProjection(Ceed ceed) {
  CeedBasis         from = Lagrange(ceed, 2, 3, 6, CEED_GAUSS), to = Lagrange(ceed, 2, 5, 6, CEED_GAUSS);
  CeedBasis         direct = Lagrange(ceed, 2, 3, 5, CEED_GAUSS_LOBATTO), targets[] = {to, NonTensorCopy(to)};
  const CeedScalar *actual, *expected;

  for (int i = 0; i < COUNT_OF(targets); i++) {
    CeedBasis projection;
    bool      is_tensor;

    CeedBasisCreateProjection(from, targets[i], &projection);
    CeedBasisDestroy(&targets[i]);
    CeedBasisIsTensor(projection, &is_tensor);
    EXPECT_EQUAL(is_tensor, i == 0);
    CeedBasisGetInterp(projection, &actual);
    CeedBasisGetInterp(direct, &expected);
    EXPECT_ARRAY(25 * 9, actual, expected);
    EXPECT(actual[1] == 0);
    CeedBasisGetGrad(projection, &actual);
    CeedBasisGetGrad(direct, &expected);
    EXPECT_ARRAY(2 * 25 * 9, actual, expected);
    CeedBasisDestroy(&projection);
  }
  CeedBasisDestroy(&from);
  CeedBasisDestroy(&direct);
}

static void TestVectorValuedProjection(Ceed ceed) {
  const CeedScalar *fine = RandomArray(2 * 2 * 3), *weights = RandomArray(3), *matrix;
  CeedScalar        coarse[4] = {0};
  CeedBasis         from, to, projection;
  CeedFESpace       space;

  for (int i = 0; i < 12; i++) coarse[i / 3] += fine[i] * weights[i % 3];
  CeedBasisCreateHdiv(ceed, CEED_TOPOLOGY_TRIANGLE, 1, 1, 2, coarse, coarse, NULL, NULL, &from);
  CeedBasisCreateHdiv(ceed, CEED_TOPOLOGY_TRIANGLE, 1, 3, 2, fine, fine, NULL, NULL, &to);
  CeedBasisCreateProjection(from, to, &projection);
  CeedBasisGetFESpace(projection, &space);
  EXPECT_EQUAL(space, CEED_FE_SPACE_H1);
  CeedBasisGetInterp(projection, &matrix);
  EXPECT_ARRAY(3, matrix, weights);
  CeedBasisGetGrad(projection, &matrix);
  EXPECT_ARRAY(6, matrix, (CeedScalar[6]){0});
  CeedBasisDestroy(&projection);
  CeedBasisDestroy(&from);
  CeedBasisDestroy(&to);
}

static void TestBadProjections(Ceed ceed) {
  CeedBasis bases[4] = {Lagrange(ceed, 1, 2, 2, CEED_GAUSS), Lagrange(ceed, 1, 2, 3, CEED_GAUSS),
                        Lagrange(ceed, 1, 3, 2, CEED_GAUSS)};
  CeedBasis projection;

  CeedBasisCreateHdiv(ceed, CEED_TOPOLOGY_LINE, 1, 2, 2, NULL, NULL, NULL, NULL, &bases[3]);
  EXPECT_ERROR(CeedBasisCreateProjection(bases[0], bases[1], &projection), CEED_ERROR_DIMENSION, "2 and 3");
  EXPECT_ERROR(CeedBasisCreateProjection(bases[0], bases[2], &projection), CEED_ERROR_UNSUPPORTED, "3 nodes");
  EXPECT_ERROR(CeedBasisCreateProjection(bases[0], bases[3], &projection), CEED_ERROR_MINOR, "H(div)");
  EXPECT_ERROR(CeedBasisCreateProjection(bases[3], bases[3], &projection), CEED_ERROR_INCOMPATIBLE, "rank");
  EXPECT_ERROR(CeedBasisCreateProjection(bases[0], CEED_BASIS_NONE, &projection), CEED_ERROR_INCOMPATIBLE, "basis_to");
  for (int i = 0; i < COUNT_OF(bases); i++) CeedBasisDestroy(&bases[i]);
}

static void TestViews(Ceed ceed) {
  CeedBasis basis = Lagrange(ceed, 1, 2, 2, CEED_GAUSS_LOBATTO);
  CeedInt   num_tabs;

  CeedBasisView(basis, StartCapture());
  EXPECT_STRING(EndCapture(),
                "CeedBasis in a H^1 space on a line element\n  P: 2\n  Q: 2\n  dimension: 1\n  field components: 1\n"
                "  qref1d:   \t -1.00000000\t  1.00000000\n"
                "  qweight1d:\t  1.00000000\t  1.00000000\n"
                "  interp1d:\n    [0]\t  1.00000000\t  0.00000000\n    [1]\t  0.00000000\t  1.00000000\n"
                "  grad1d:\n    [0]\t -0.50000000\t  0.50000000\n    [1]\t -0.50000000\t  0.50000000\n");
  CeedBasisDestroy(&basis);
  CeedBasisCreateHdiv(ceed, CEED_TOPOLOGY_QUAD, 1, 1, 1, (CeedScalar[]){1, 2}, (CeedScalar[]){-1e-15}, NULL, NULL,
                      &basis);
  CeedBasisSetNumViewTabs(basis, 1);
  CeedBasisGetNumViewTabs(basis, &num_tabs);
  EXPECT_EQUAL(num_tabs, 1);
  CeedBasisView(basis, StartCapture());
  EXPECT_CONTAINS(EndCapture(),
                  "\n    qref:     \t  0.00000000\t  0.00000000\n    qweight:  \t  0.00000000\n"
                  "    interp:\n      [0]\t  1.00000000\n      [1]\t  2.00000000\n    div:      \t  0.00000000\n");
  CeedBasisDestroy(&basis);
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestQuadratureIsExact),
      TEST(TestLagrangeTables),
      TEST(TestChebyshevCoefficients),
      TEST(TestTensorGetters),
      TEST(TestNonTensorGetters),
      TEST(TestBadConstructors),
      TEST(TestProjection),
      TEST(TestVectorValuedProjection),
      TEST(TestBadProjections),
      TEST(TestViews),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
