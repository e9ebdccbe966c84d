// Applying a basis by itself, against its dense matrices and against polynomials.
#include "support/test.h"

static bool IsDevice(void) { return TestResource()[1] == 'g'; }

// The place of entry `i` of `size`, in row `row` of element `e`.
static CeedSize Place(CeedSize row, CeedInt e, CeedInt num_elem, CeedInt i, CeedInt size) {
  return IsDevice() ? (row * num_elem + e) * size + i : (row * size + i) * num_elem + e;
}

static const CeedScalar *MatrixOf(CeedBasis basis, CeedEvalMode mode) {
  const CeedScalar *matrix;

  if (mode == CEED_EVAL_INTERP) CeedBasisGetInterp(basis, &matrix);
  else if (mode == CEED_EVAL_GRAD) CeedBasisGetGrad(basis, &matrix);
  else if (mode == CEED_EVAL_DIV) CeedBasisGetDiv(basis, &matrix);
  else CeedBasisGetCurl(basis, &matrix);
  return matrix;
}

// Checks the forward map, the transpose and the added transpose. The node side has one entry to spare.
static void ExpectMatchesMatrix(CeedBasis basis, CeedEvalMode mode, CeedInt num_elem) {
  Ceed              ceed = CeedBasisReturnCeed(basis);
  const CeedScalar *A    = MatrixOf(basis, mode);
  CeedInt           P, Q, num_comp, num_directions;

  CeedBasisGetNumNodes(basis, &P);
  CeedBasisGetNumQuadraturePoints(basis, &Q);
  CeedBasisGetNumComponents(basis, &num_comp);
  CeedBasisGetNumQuadratureComponents(basis, mode, &num_directions);
  const CeedSize num_nodal = num_elem * num_comp * P + 1, num_values = num_elem * num_comp * num_directions * Q;
  CeedScalar    *u = RandomArray(num_nodal), *w = RandomArray(num_values);
  CeedScalar    *Au = Scratch(num_values, sizeof *u), *ATw = Scratch(num_nodal, sizeof *u);
  CeedVector     nodal = VectorOf(ceed, num_nodal, u), values = VectorOf(ceed, num_values, w);
  CeedVector     result = RandomVector(ceed, num_nodal);

  for (CeedInt e = 0; e < num_elem; e++) {
    for (CeedInt row = 0; row < num_directions * num_comp; row++) {
      for (CeedInt k = 0; k < Q * P; k++) {
        const CeedSize point = Place(row, e, num_elem, k / P, Q), node = Place(row % num_comp, e, num_elem, k % P, P);

        Au[point] += A[row / num_comp * Q * P + k] * u[node];
        ATw[node] += A[row / num_comp * Q * P + k] * w[point];
      }
    }
  }
  CeedBasisApply(basis, num_elem, CEED_TRANSPOSE, mode, values, result);
  EXPECT_VECTOR(result, ATw);
  CeedVectorCopy(nodal, result);
  CeedBasisApplyAdd(basis, num_elem, CEED_TRANSPOSE, mode, values, result);
  for (CeedSize i = 0; i < num_nodal; i++) ATw[i] += u[i];
  EXPECT_VECTOR(result, ATw);
  CeedBasisApply(basis, num_elem, CEED_NOTRANSPOSE, mode, nodal, values);
  EXPECT_VECTOR(values, Au);
  CeedVectorDestroy(&nodal);
  CeedVectorDestroy(&values);
  CeedVectorDestroy(&result);
}

static void TestLagrangeBases(Ceed ceed) {
  static const struct {
    const char  *why;
    CeedInt      dim, num_comp, P, Q, num_elem;
    CeedQuadMode mode;
  } cases[] = {
      {"several components and elements", 3, 2, 3, 4, 5, CEED_GAUSS},
      {"more nodes than points, in several batches", 3, 2, 4, 2, 8, CEED_GAUSS},
      {"one node in 3D", 3, 1, 1, 3, 4, CEED_GAUSS},
      {"collocated, where the transpose must still add", 2, 1, 3, 3, 2, CEED_GAUSS_LOBATTO},
      {"one node, and more elements than a stack holds", 1, 1, 1, 2, 300000, CEED_GAUSS},
      {"no elements", 1, 1, 1, 2, 0, CEED_GAUSS},
      {"four dimensions, on the host only", 4, 1, 3, 2, 2, CEED_GAUSS},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    CeedBasis basis;

    SetCase("%s", cases[i].why);
    if (cases[i].dim > 3 && IsDevice()) {
      EXPECT_ERROR(CeedBasisCreateTensorH1Lagrange(ceed, 4, 1, 2, 2, CEED_GAUSS, &basis), CEED_ERROR_DIMENSION, "to 3");
      continue;
    }
    CeedBasisCreateTensorH1Lagrange(ceed, cases[i].dim, cases[i].num_comp, cases[i].P, cases[i].Q, cases[i].mode,
                                    &basis);
    ExpectMatchesMatrix(basis, CEED_EVAL_INTERP, cases[i].num_elem);
    ExpectMatchesMatrix(basis, CEED_EVAL_GRAD, cases[i].num_elem);
    CeedBasisDestroy(&basis);
  }
}

// A collocated gradient does not exist for the first matrix, and would lose most digits for the second.
static void TestGradientWithoutFullRank(Ceed ceed) {
  for (int i = 0; i < 2; i++) {
    const CeedScalar B[] = {1, 2, 2, 4 + i * 1000 * CEED_EPSILON, 3, 6};
    CeedBasis        basis;

    CeedBasisCreateTensorH1(ceed, 2, 1, 2, 3, B, RandomArray(6), NULL, NULL, &basis);
    ExpectMatchesMatrix(basis, CEED_EVAL_GRAD, 2);
    CeedBasisDestroy(&basis);
  }
}

static void TestNonTensorBases(Ceed ceed) {
  const CeedScalar *A = RandomArray(3 * 5 * 4), *D = RandomArray(3 * 5 * 4);
  CeedBasis         bases[3];

  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_TRIANGLE, 2, 4, 5, A, D, NULL, NULL, &bases[0]);
  CeedBasisCreateHdiv(ceed, CEED_TOPOLOGY_QUAD, 2, 4, 5, A, D, NULL, NULL, &bases[1]);
  CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_TET, 2, 4, 5, A, D, NULL, NULL, &bases[2]);
  for (int i = 0; i < COUNT_OF(bases); i++) {
    SetCase("%s", CeedFESpaces[CEED_FE_SPACE_H1 + i]);
    ExpectMatchesMatrix(bases[i], CEED_EVAL_INTERP, 3);
    ExpectMatchesMatrix(bases[i], (CeedEvalMode[]){CEED_EVAL_GRAD, CEED_EVAL_DIV, CEED_EVAL_CURL}[i], 3);
    CeedBasisDestroy(&bases[i]);
  }
}

static void TestWeights(Ceed ceed) {
  const CeedScalar products[] = {4, -6, -6, 9};
  CeedScalar       expected[12];
  CeedVector       v = RandomVector(ceed, 12);
  CeedBasis        bases[2];

  CeedBasisCreateTensorH1(ceed, 2, 5, 1, 2, NULL, NULL, NULL, (CeedScalar[]){2, -3}, &bases[0]);
  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_TET, 5, 1, 4, NULL, NULL, NULL, products, &bases[1]);
  for (int i = 0; i < 12; i++) expected[Place(0, i / 4, 3, i % 4, 4)] = products[i % 4];
  for (int i = 0; i < COUNT_OF(bases); i++) {
    CeedVectorSetValue(v, 0);
    CeedBasisApply(bases[i], 3, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, i ? NULL : CEED_VECTOR_NONE, v);
    EXPECT_VECTOR(v, expected);
    CeedBasisDestroy(&bases[i]);
  }
  CeedVectorDestroy(&v);
}

static void TestRefusedApplies(Ceed ceed) {
  const CeedScalar *before = RandomArray(3);
  CeedVector        u = RandomVector(ceed, 2), v = VectorOf(ceed, 3, before), unset;
  CeedBasis         basis;

  CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 3, CEED_GAUSS, &basis);
  CeedVectorCreate(ceed, 2, &unset);
  const struct {
    CeedInt           num_elem;
    CeedTransposeMode t_mode;
    CeedEvalMode      mode;
    CeedVector        u;
    int               code;
    const char       *part;
  } cases[] = {
      {-1, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, u, CEED_ERROR_DIMENSION, "num_elem is -1"},
      {2, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, unset, CEED_ERROR_DIMENSION,
       "too short for basis and evaluation mode: u"},
      {2, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, NULL, CEED_ERROR_DIMENSION, "v has 3 entries and needs 6"},
      {1, CEED_TRANSPOSE, CEED_EVAL_GRAD, u, CEED_ERROR_DIMENSION, "u has 2 entries and needs 3"},
      {1, CEED_NOTRANSPOSE, CEED_EVAL_DIV, u, CEED_ERROR_BACKEND, "divergence"},
      {1, CEED_NOTRANSPOSE, CEED_EVAL_NONE, u, CEED_ERROR_BACKEND, "none"},
      {1, CEED_NOTRANSPOSE, 3, u, CEED_ERROR_DIMENSION, "eval_mode is 3"},
      {1, CEED_TRANSPOSE, CEED_EVAL_WEIGHT, u, CEED_ERROR_BACKEND, "no transpose"},
      {1, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, CEED_VECTOR_NONE, CEED_ERROR_INCOMPATIBLE, "u is a placeholder"},
      {1, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, unset, CEED_ERROR_BACKEND, "no valid data"},
      {1, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, v, CEED_ERROR_ACCESS, "also another argument"},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedBasisApply(basis, cases[i].num_elem, cases[i].t_mode, cases[i].mode, cases[i].u, v), cases[i].code,
                 cases[i].part);
  }
  EXPECT_ERROR(CeedBasisApplyAdd(basis, 1, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, u, v), CEED_ERROR_UNSUPPORTED, "added");
  EXPECT_ERROR(CeedBasisApplyAdd(basis, 1, CEED_TRANSPOSE, CEED_EVAL_INTERP, v, unset), CEED_ERROR_BACKEND, "no valid");
  EXPECT_VECTOR(v, before);
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  CeedVectorDestroy(&unset);
  CeedBasisDestroy(&basis);
}

// Component c of element e, or its derivative along `axis` if that is not negative.
static CeedScalar Polynomial(int e, int c, int axis, CeedScalar x, CeedScalar y) {
  const CeedScalar a = 1 + e, b = 2 - 3 * c;

  if (axis < 0) return a * x * x * y + b * y * y + x;
  return axis == 0 ? 2 * a * x * y + 1 : a * x * x + 2 * b * y;
}

static void ExpectPolynomialAtPoints(CeedBasis basis, CeedEvalMode mode, CeedInt num_elem, const CeedInt *counts) {
  enum { NUM_COMP = 2, P = 9, M = 5 };
  Ceed          ceed     = CeedBasisReturnCeed(basis);
  const CeedInt num_rows = NUM_COMP * (mode == CEED_EVAL_GRAD ? 2 : 1), num_nodal = NUM_COMP * num_elem * P;
  CeedScalar   *x = RandomArray(2 * num_elem * M), *y = x + num_elem * M, *u = Scratch(num_nodal, sizeof *u);
  CeedScalar   *w = RandomArray(num_rows * num_elem * M), forward = 0, backward = 0;

  x[0] = 0;    // A quadrature point.
  x[1] = 1.5;  // Outside the element.
  for (int i = 0; i < num_nodal; i++) {
    const int node_x = i % 3 - 1, node_y = i % P / 3 - 1;

    u[i] = Polynomial(i / P % num_elem, i / P / num_elem, -1, node_x, node_y);
  }
  CeedVector x_ref = VectorOf(ceed, 2 * num_elem * M, x), nodal = VectorOf(ceed, num_nodal, u);
  CeedVector weights = VectorOf(ceed, num_rows * num_elem * M, w), values = RandomVector(ceed, num_rows * num_elem * M);

  CeedBasisApplyAtPoints(basis, num_elem, counts, CEED_NOTRANSPOSE, mode, x_ref, nodal, values);
  const CeedScalar *v = ValuesOf(values);

  for (int i = 0; i < num_rows * num_elem * M; i++) {
    const int row = i / (num_elem * M), point = i % (num_elem * M), e = point / M;

    if (point % M >= counts[e]) continue;
    EXPECT_CLOSE(v[i], Polynomial(e, row % NUM_COMP, mode == CEED_EVAL_GRAD ? row / NUM_COMP : -1, x[point], y[point]));
    forward += v[i] * w[i];
  }
  CeedBasisApplyAtPoints(basis, num_elem, counts, CEED_TRANSPOSE, mode, x_ref, weights, nodal);
  CeedBasisApplyAddAtPoints(basis, num_elem, counts, CEED_TRANSPOSE, mode, x_ref, weights, nodal);
  v = ValuesOf(nodal);
  for (int i = 0; i < num_nodal; i++) backward += u[i] * v[i];
  EXPECT_CLOSE(backward, 2 * forward);
  CeedBasisApplyAtPoints(basis, 1, (CeedInt[]){0}, CEED_TRANSPOSE, mode, x_ref, weights, nodal);
  EXPECT_VECTOR(nodal, Scratch(num_nodal, sizeof *u));
  CeedVectorDestroy(&x_ref);
  CeedVectorDestroy(&nodal);
  CeedVectorDestroy(&weights);
  CeedVectorDestroy(&values);
}

static void TestAtPoints(Ceed ceed) {
  const CeedInt counts[] = {5, 0, 2}, num_elem = IsDevice() ? 3 : 1;
  CeedBasis     basis;

  CeedBasisCreateTensorH1Lagrange(ceed, 2, 2, 3, 5, CEED_GAUSS, &basis);
  ExpectPolynomialAtPoints(basis, CEED_EVAL_INTERP, num_elem, counts);
  ExpectPolynomialAtPoints(basis, CEED_EVAL_GRAD, num_elem, counts);
  CeedBasisDestroy(&basis);
}

// The function evaluated is the one through the quadrature points: for x^2, a constant unless there are three.
static void TestAtPointsWithFewQuadraturePoints(Ceed ceed) {
  CeedVector x = VectorOf(ceed, 1, (CeedScalar[]){0.5}), u = VectorOf(ceed, 3, (CeedScalar[]){3, 2, 3});
  CeedVector v = RandomVector(ceed, 1);

  for (CeedInt Q = 1; Q <= 2; Q++) {
    CeedBasis basis;

    CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 3, Q, CEED_GAUSS, &basis);
    CeedBasisApplyAtPoints(basis, 1, (CeedInt[]){1}, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, x, u, v);
    EXPECT_CLOSE(*ValuesOf(v), Q == 1 ? 2 : 2 + 1.0 / 3);
    CeedBasisApplyAtPoints(basis, 1, (CeedInt[]){1}, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, NULL, NULL, v);
    EXPECT_CLOSE(*ValuesOf(v), 1);
    CeedBasisDestroy(&basis);
  }
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
}

// The largest count sets the layout, wherever it stands in a long list.
static void TestManyCounts(Ceed ceed) {
  enum { NUM_ELEM = 2500, MOST = 7 };
  CeedInt   *counts = Scratch(NUM_ELEM, sizeof *counts);
  CeedVector v      = RandomVector(ceed, NUM_ELEM * MOST - 1);
  CeedBasis  line;

  CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, CEED_GAUSS, &line);
  for (int e = 0; e < NUM_ELEM; e++) counts[e] = RandomBelow(MOST);
  counts[NUM_ELEM - 1] = MOST;
  EXPECT_ERROR(CeedBasisApplyAtPoints(line, NUM_ELEM, counts, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, NULL, NULL, v),
               CEED_ERROR_DIMENSION, "needs 17500");
  counts[1500] = INT32_MIN;
  EXPECT_ERROR(CeedBasisApplyAtPoints(line, NUM_ELEM, counts, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, NULL, NULL, v),
               CEED_ERROR_DIMENSION, "num_points[1500] is -2147483648");
  CeedBasisDestroy(&line);
  CeedVectorDestroy(&v);
}

static void TestRefusedAtPoints(Ceed ceed) {
  CeedVector one = RandomVector(ceed, 1), x = RandomVector(ceed, 4), u = RandomVector(ceed, 4),
             v = RandomVector(ceed, 4);
  CeedBasis line, repeated, dense;

  CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, CEED_GAUSS, &line);
  CeedBasisCreateProjection(line, line, &repeated);
  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_LINE, 1, 2, 2, NULL, NULL, NULL, NULL, &dense);
  const struct {
    CeedBasis    basis;
    CeedInt      count;
    CeedEvalMode mode;
    CeedVector   x, u, v;
    int          code;
    const char  *part;
  } cases[] = {
      {dense, 2, CEED_EVAL_INTERP, x, u, v, CEED_ERROR_MINOR, "tensor"},
      {repeated, 2, CEED_EVAL_INTERP, x, u, v, CEED_ERROR_INCOMPATIBLE, "repeats"},
      {line, 2, CEED_EVAL_CURL, x, u, v, CEED_ERROR_UNSUPPORTED, "curl"},
      {line, -2, CEED_EVAL_INTERP, x, u, v, CEED_ERROR_DIMENSION, "num_points[0] is -2"},
      {line, 2, CEED_EVAL_INTERP, one, u, v, CEED_ERROR_DIMENSION, "x_ref"},
      {line, 2, CEED_EVAL_INTERP, x, one, v, CEED_ERROR_DIMENSION, "u has 1"},
      {line, 2, CEED_EVAL_INTERP, x, u, one, CEED_ERROR_DIMENSION, "v has 1"},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedBasisApplyAtPoints(cases[i].basis, 1, &cases[i].count, CEED_NOTRANSPOSE, cases[i].mode, cases[i].x,
                                        cases[i].u, cases[i].v),
                 cases[i].code, cases[i].part);
  }
  if (!IsDevice()) {
    EXPECT_ERROR(CeedBasisApplyAtPoints(line, 2, (CeedInt[]){1, 1}, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, x, u, v),
                 CEED_ERROR_UNSUPPORTED, "one element");
  }
  CeedBasisDestroy(&line);
  CeedBasisDestroy(&repeated);
  CeedBasisDestroy(&dense);
  CeedVectorDestroy(&one);
  CeedVectorDestroy(&x);
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
}

// With P = 3, Q = 4 and one component, worked out from libCEED's formulas.
static void TestFlopsEstimates(Ceed ceed) {
  static const struct {
    CeedInt           dim;
    CeedTransposeMode t_mode;
    CeedEvalMode      mode;
    CeedInt           num_points;
    CeedSize          host, device;
  } cases[] = {
      {2, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, 0, 168, 168}, {2, CEED_TRANSPOSE, CEED_EVAL_GRAD, 0, 512, 512},
      {2, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, 0, 32, 32},   {2, CEED_NOTRANSPOSE, CEED_EVAL_NONE, 0, 0, 0},
      {2, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, 5, 558, 558}, {2, CEED_TRANSPOSE, CEED_EVAL_INTERP, 5, 726, 726},
      {2, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, 5, 5, 5},     {3, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, 1, 1325, 1564},
      {3, CEED_TRANSPOSE, CEED_EVAL_INTERP, 1, 2005, 2232}, {3, CEED_NOTRANSPOSE, CEED_EVAL_GRAD, 1, 1397, 2176},
      {3, CEED_TRANSPOSE, CEED_EVAL_GRAD, 1, 2077, 2812},
  };
  CeedBasis basis;
  CeedSize  flops;

  for (int i = 0; i < COUNT_OF(cases); i++) {
    SetCase("row %d", i);
    CeedBasisCreateTensorH1Lagrange(ceed, cases[i].dim, 1, 3, 4, CEED_GAUSS, &basis);
    CeedBasisGetFlopsEstimate(basis, cases[i].t_mode, cases[i].mode, cases[i].num_points, cases[i].num_points, &flops);
    EXPECT_EQUAL(flops, IsDevice() ? cases[i].device : cases[i].host);
    EXPECT_ERROR(CeedBasisGetFlopsEstimate(basis, CEED_TRANSPOSE, CEED_EVAL_DIV, false, 0, &flops),
                 CEED_ERROR_INCOMPATIBLE, "divergence");
    CeedBasisDestroy(&basis);
  }
  CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_TET, 2, 6, 5, NULL, NULL, NULL, NULL, &basis);
  CeedBasisGetFlopsEstimate(basis, CEED_TRANSPOSE, CEED_EVAL_CURL, false, 0, &flops);
  EXPECT_EQUAL(flops, 180);
  EXPECT_ERROR(CeedBasisGetFlopsEstimate(basis, CEED_TRANSPOSE, CEED_EVAL_CURL, true, 1, &flops),
               CEED_ERROR_INCOMPATIBLE, "tensor");
  CeedBasisDestroy(&basis);
}

int main(int argc, char **argv) {
  const Test tests[] = {
      TEST(TestLagrangeBases),
      TEST(TestGradientWithoutFullRank),
      TEST(TestNonTensorBases),
      TEST(TestWeights),
      TEST(TestRefusedApplies),
      TEST(TestAtPoints),
      TEST(TestAtPointsWithFewQuadraturePoints),
      TEST(TestManyCounts),
      TEST(TestRefusedAtPoints),
      TEST(TestFlopsEstimates),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
