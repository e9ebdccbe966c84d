// Point data and matrices of more than 2^31 entries, which stay on the device. It needs 20 GB there, and so runs only
// with SUMAC_TEST_LARGE=1. The elements share no nodes, and each has a constant density, so that every result is that
// density times a number from the 1D basis.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/small_operator.h"

#ifndef MIN_ENTRIES                       // A smaller number lets the test itself be tried on any resource.
#define MIN_ENTRIES ((CeedSize)17 << 27)  // 2^31, and a sixteenth more.
#endif

typedef struct {
  CeedInt      num_elem, num_nodes, num_comp;
  CeedBasis    basis;
  CeedVector   density, point_data;  // At the nodes, [component][element][node], and at the points.
  CeedOperator op;
} Mass;

// The period is a prime, so an index that wraps at a power of two finds another value.
static CeedScalar Density(CeedSize e, CeedSize c) { return (CeedScalar)(1 + (e + 5 * c) % 13); }

static CeedSize NumUnknowns(const Mass *mass) { return (CeedSize)mass->num_elem * mass->num_nodes * mass->num_comp; }

static CeedScalar DensityAt(const Mass *mass, CeedSize i) {
  return Density(i / mass->num_nodes % mass->num_elem, i / mass->num_nodes / mass->num_elem);
}

static double SumDensities(const Mass *mass) {
  double sum = 0;

  for (CeedSize i = 0; i < NumUnknowns(mass); i += mass->num_nodes) sum += DensityAt(mass, i);
  return sum;
}

// One operator writes the point data, and the mass operator reads them.
static Mass CreateMass(Ceed ceed, CeedInt P, CeedInt Q, CeedInt num_comp, CeedSize entries_per_element) {
  Mass                mass        = {(CeedInt)(MIN_ENTRIES / entries_per_element) + 1, P * P * P, num_comp};
  const CeedInt       num_offsets = mass.num_elem * mass.num_nodes;
  const CeedSize      num_values  = (CeedSize)mass.num_elem * Q * Q * Q * num_comp;
  CeedInt            *offsets     = Scratch(num_offsets, sizeof *offsets);
  CeedScalar         *density     = Scratch(NumUnknowns(&mass), sizeof *density);
  CeedElemRestriction data;

  for (CeedInt i = 0; i < num_offsets; i++) offsets[i] = i;
  for (CeedSize i = 0; i < NumUnknowns(&mass); i++) density[i] = DensityAt(&mass, i);
  CeedElemRestrictionCreateStrided(ceed, mass.num_elem, Q * Q * Q, num_comp, num_values, CEED_STRIDES_BACKEND, &data);
  mass.basis      = Lagrange(ceed, 3, num_comp, P, Q);
  mass.density    = Keep(VectorOf(ceed, NumUnknowns(&mass), density));
  mass.point_data = Blank(ceed, num_values);
  const Binding u = {Listed(ceed, mass.num_elem, mass.num_nodes, num_comp, num_offsets, NumUnknowns(&mass), offsets),
                     mass.basis, CEED_EVAL_INTERP};

  CeedOperatorApply(OPERATOR(ceed, Gallery(ceed, "Identity"), .in = {u}, .out = {{Keep(data)}}), mass.density,
                    mass.point_data, CEED_REQUEST_IMMEDIATE);
  mass.op = OPERATOR(ceed, Gallery(ceed, "Scale"), .in = {u, {data, .vec = mass.point_data}}, .out = {u});
  return mass;
}

// Entry (i, j) of B^T B, for the 1D interpolation B.
static double LineEntry(CeedBasis basis, CeedInt i, CeedInt j) {
  const CeedScalar *B;
  CeedInt           P, Q;
  double            sum = 0;

  CeedBasisGetInterp1D(basis, &B);
  CeedBasisGetNumNodes1D(basis, &P);
  CeedBasisGetNumQuadraturePoints1D(basis, &Q);
  for (CeedInt q = 0; q < Q; q++) sum += (double)B[q * P + i] * B[q * P + j];
  return sum;
}

static void ExpectNorm(CeedVector vec, CeedNormType type, double expected) {
  CeedScalar norm;

  CeedVectorNorm(vec, type, &norm);
  EXPECT(fabs(norm / expected - 1) < 100 * TOLERANCE);
}

static void ExpectDensityTimes(const Mass *mass, CeedVector vec, double factor) {
  CeedScalar *expected = Scratch(NumUnknowns(mass), sizeof *expected);

  for (CeedSize i = 0; i < NumUnknowns(mass); i++) expected[i] = (CeedScalar)(factor * DensityAt(mass, i));
  EXPECT_VECTOR(vec, expected);
}

// The eight nodes of a linear element are alike.
static void CheckPointData(Ceed ceed, CeedInt num_comp) {
  enum { Q = 8, NUM_POINTS = Q * Q * Q };
  const Mass mass = CreateMass(ceed, 2, Q, num_comp, NUM_POINTS * num_comp);
  CeedVector v    = Blank(ceed, NumUnknowns(&mass));

  ExpectNorm(mass.point_data, CEED_NORM_1, NUM_POINTS * SumDensities(&mass));
  CeedOperatorApply(mass.op, Filled(ceed, NumUnknowns(&mass), 1), v, CEED_REQUEST_IMMEDIATE);
  ExpectDensityTimes(&mass, v, NUM_POINTS / 8.0);
  CeedOperatorLinearAssembleDiagonal(mass.op, v, CEED_REQUEST_IMMEDIATE);
  ExpectDensityTimes(&mass, v, pow(LineEntry(mass.basis, 0, 0), 3));
  CeedVectorSetValueStrided(mass.point_data, MIN_ENTRIES - 1, MIN_ENTRIES, 1, 50);
  CeedVectorScale(mass.point_data, 2);
  ExpectNorm(mass.point_data, CEED_NORM_MAX, 100);
}

static void TestPointData(Ceed ceed) { CheckPointData(ceed, 1); }
static void TestPointDataOfThreeComponents(Ceed ceed) { CheckPointData(ceed, 3); }

static void TestMatrix(Ceed ceed) {
  enum { P = 4, NUM_NODES = P * P * P, NUM_ENTRIES = NUM_NODES * NUM_NODES };
  const Mass          mass = CreateMass(ceed, P, P, 1, NUM_ENTRIES);
  CeedElemRestriction corners;
  CeedSize            count;
  double              line_sum = 0;

  CeedOperatorLinearAssembleGetNumEntries(mass.op, &count);
  EXPECT_EQUAL(count, (CeedSize)mass.num_elem * NUM_ENTRIES);
  CeedVector  values = Blank(ceed, count), sample = Blank(ceed, 2 * (CeedSize)mass.num_elem);
  CeedScalar *expected = Scratch(2 * (size_t)mass.num_elem, sizeof *expected);

  CeedOperatorLinearAssemble(mass.op, values);
  for (int k = 0; k < P * P; k++) line_sum += fabs(LineEntry(mass.basis, k / P, k % P));
  ExpectNorm(values, CEED_NORM_1, pow(line_sum, 3) * SumDensities(&mass));
  // The first and the last entry of each element's matrix, which are equal.
  CeedElemRestrictionCreateStrided(ceed, mass.num_elem, 2, 1, count, INTS(NUM_ENTRIES - 1, 1, NUM_ENTRIES), &corners);
  CeedElemRestrictionApply(Keep(corners), CEED_NOTRANSPOSE, values, sample, CEED_REQUEST_IMMEDIATE);
  const double corner = pow(LineEntry(mass.basis, 0, 0), 3);

  for (CeedSize i = 0; i < 2 * (CeedSize)mass.num_elem; i++) expected[i] = (CeedScalar)(corner * Density(i / 2, 0));
  EXPECT_VECTOR(sample, expected);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestPointData), TEST(TestPointDataOfThreeComponents), TEST(TestMatrix)};
  const char       *wish    = getenv("SUMAC_TEST_LARGE");

  if (wish && !strcmp(wish, "1")) return RunTests(argc, argv, tests, COUNT_OF(tests));
  fprintf(stderr, "Skipped, because SUMAC_TEST_LARGE is not 1\n");
  return EXIT_SKIPPED;
}
