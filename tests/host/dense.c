// The exported dense algebra, checked by the identities that define each result.
#include <math.h>
#include <string.h>

#include "support/test.h"

static CeedScalar *CopyOf(int count, const CeedScalar *values) {
  return memcpy(Scratch(count, sizeof *values), values, count * sizeof *values);
}

static CeedScalar *Transposed(int m, int n, const CeedScalar *A) {
  CeedScalar *T = Scratch(m * n, sizeof *T);

  for (int i = 0; i < m * n; i++) T[i % n * m + i / n] = A[i];
  return T;
}

static CeedScalar *Product(int m, int k, int n, const CeedScalar *A, const CeedScalar *B) {
  CeedScalar *C = Scratch(m * n, sizeof *C);

  for (int i = 0; i < m * n; i++) {
    for (int l = 0; l < k; l++) C[i] += A[i / n * k + l] * B[l * n + i % n];
  }
  return C;
}

// NULL gives the identity.
static CeedScalar *Diagonal(int n, const CeedScalar *entries) {
  CeedScalar *D = Scratch(n * n, sizeof *D);

  for (int i = 0; i < n; i++) D[i * n + i] = entries ? entries[i] : 1;
  return D;
}

// X^T A X
static CeedScalar *Congruent(int n, const CeedScalar *X, const CeedScalar *A) {
  return Product(n, n, n, Transposed(n, n, X), Product(n, n, n, A, X));
}

static void ExpectQR(Ceed ceed, int m, int n, const CeedScalar *A, CeedScalar *tau) {
  CeedScalar *factored = CopyOf(m * n, A), *R = Scratch(m * n, sizeof *R), *columns = Transposed(m, n, A);

  CeedQRFactorization(ceed, factored, tau, m, n);
  for (int i = 0; i < m * n; i++) R[i] = i / n <= i % n ? factored[i] : 0;
  CeedHouseholderApplyQ(columns, factored, tau, CEED_TRANSPOSE, m, n, n, 1, m);
  EXPECT_ARRAY(m * n, Transposed(n, m, columns), R);
  CeedHouseholderApplyQ(R, factored, tau, CEED_NOTRANSPOSE, m, n, n, n, 1);
  EXPECT_ARRAY(m * n, R, A);
}

static void TestQR(Ceed ceed) {
  CeedScalar tau[7], column[] = {3, 4};

  ExpectQR(ceed, 7, 4, RandomArray(28), tau);
  ExpectQR(ceed, 7, 7, RandomArray(49), tau);
  EXPECT(tau[6] == 0);
  CeedQRFactorization(ceed, column, tau, 2, 1);
  EXPECT_ARRAY(2, column, (CeedScalar[]){-5, 0.5});
  EXPECT_CLOSE(tau[0], 1.6);
  EXPECT_ERROR(CeedQRFactorization(ceed, column, tau, 1, 2), CEED_ERROR_UNSUPPORTED, "1 by 2");
  EXPECT_ERROR(CeedQRFactorization(ceed, column, tau, -1, -1), CEED_ERROR_DIMENSION, "negative");
  EXPECT_ERROR(CeedHouseholderApplyQ(column, column, tau, CEED_TRANSPOSE, 2, -1, 1, 1, 1), CEED_ERROR_DIMENSION, "");
}

static void TestQROfZeroColumn(Ceed ceed) {
  CeedScalar tau[2];

  ExpectQR(ceed, 3, 2, (CeedScalar[]){0, 1, 0, 2, 0, 3}, tau);
  EXPECT(tau[0] == 0);
}

static void TestPseudoinverse(Ceed ceed) {
  const CeedScalar *A = RandomArray(36);
  CeedScalar        inverse[36];

  CeedMatrixPseudoinverse(ceed, A, 9, 4, inverse);
  EXPECT_ARRAY(16, Product(4, 9, 4, inverse, A), Diagonal(4, NULL));
  const CeedScalar *projector = Product(9, 4, 9, A, inverse);

  EXPECT_ARRAY(81, Transposed(9, 9, projector), projector);
  EXPECT_ERROR(CeedMatrixPseudoinverse(ceed, A, 4, 9, inverse), CEED_ERROR_UNSUPPORTED, "4 by 9");
  EXPECT_ERROR(CeedMatrixPseudoinverse(ceed, (CeedScalar[]){1, 2, 2, 4, 3, 6}, 3, 2, inverse), CEED_ERROR_INCOMPATIBLE,
               "Column 1");
}

static void ExpectEigensystems(Ceed ceed, int n, const CeedScalar *A) {
  const CeedScalar *identity = Diagonal(n, NULL);
  CeedScalar       *X = CopyOf(n * n, A), *lambda = Scratch(n, sizeof *lambda);
  CeedScalar       *B = Congruent(n, RandomArray(n * n), identity);

  CeedSymmetricSchurDecomposition(ceed, X, lambda, n);
  EXPECT_ARRAY(n * n, Congruent(n, X, identity), identity);
  EXPECT_ARRAY(n * n, Congruent(n, X, A), Diagonal(n, lambda));
  for (int i = 0; i < n; i++) B[i * n + i] += 1;
  CeedSimultaneousDiagonalization(ceed, CopyOf(n * n, A), B, X, lambda, n);
  EXPECT_ARRAY(n * n, Congruent(n, X, B), identity);
  EXPECT_ARRAY(n * n, Congruent(n, X, A), Diagonal(n, lambda));
  for (int i = 1; i < n; i++) EXPECT(fabs(lambda[i - 1]) <= fabs(lambda[i]));
}

static void TestEigensystems(Ceed ceed) {
  for (int n = 1; n <= 25; n += 4) {
    SetCase("indefinite, n = %d", n);
    ExpectEigensystems(ceed, n, Congruent(n, RandomArray(n * n), Diagonal(n, RandomArray(n))));
  }
  SetCase("already diagonal, with a repeated value");
  ExpectEigensystems(ceed, 4, Diagonal(4, (CeedScalar[]){3, -2, 3, 0}));
  SetCase("zero diagonal");
  ExpectEigensystems(ceed, 3, (CeedScalar[]){0, 1, 0, 1, 0, 1, 0, 1, 0});
  SetCase("rank one");
  ExpectEigensystems(ceed, 3, (CeedScalar[]){1, 2, 3, 2, 4, 6, 3, 6, 9});
  SetCase("zero");
  ExpectEigensystems(ceed, 2, (CeedScalar[4]){0});
}

static void TestUnsuitableEigenproblems(Ceed ceed) {
  CeedScalar X[4] = {1, NAN, NAN, 1}, indefinite[] = {1, 2, 2, 1}, lambda[2];

  EXPECT_ERROR(CeedSymmetricSchurDecomposition(ceed, X, lambda, 2), CEED_ERROR_MINOR, "did not converge");
  EXPECT(X[0] == 1);
  EXPECT_ERROR(CeedSimultaneousDiagonalization(ceed, indefinite, indefinite, X, lambda, 2), CEED_ERROR_INCOMPATIBLE,
               "positive definite");
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestQR), TEST(TestQROfZeroColumn), TEST(TestPseudoinverse), TEST(TestEigensystems),
                        TEST(TestUnsuitableEigenproblems)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
