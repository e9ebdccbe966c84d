// The public calls for small dense linear algebra, which check their arguments and call core/math/dense.h.
#include "core/math/dense.h"

#include "core/object.h"
#include "interface/enums.h"

static int CheckTall(Ceed ceed, CeedInt m, CeedInt n) {
  CEED_REQUIRE(ceed, m >= 0 && n >= 0, CEED_ERROR_DIMENSION, "The matrix is %d by %d; sizes must not be negative", m,
               n);
  CEED_REQUIRE(ceed, m >= n, CEED_ERROR_UNSUPPORTED, "The matrix is %d by %d; it must not have more columns than rows",
               m, n);
  return CEED_ERROR_SUCCESS;
}

int CeedQRFactorization(Ceed ceed, CeedScalar *mat, CeedScalar *tau, CeedInt m, CeedInt n) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, mat);
  CEED_REQUIRE_POINTER(ceed, tau);
  CEED_CALL(CheckTall(ceed, m, n));
  DenseFactorQR(m, n, mat, tau);
  return CEED_ERROR_SUCCESS;
}

int CeedHouseholderApplyQ(CeedScalar *mat_A, const CeedScalar *mat_Q, const CeedScalar *tau, CeedTransposeMode t_mode,
                          CeedInt m, CeedInt n, CeedInt k, CeedInt row, CeedInt col) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, mat_A);
  CEED_REQUIRE_POINTER(NULL, mat_Q);
  CEED_REQUIRE_POINTER(NULL, tau);
  CEED_CALL(CheckTransposeMode(NULL, t_mode));
  CEED_CALL(CheckTall(NULL, m, k));
  CEED_REQUIRE(NULL, n >= 0, CEED_ERROR_DIMENSION, "n is %d; it must not be negative", n);
  DenseApplyQ(m, k, mat_Q, tau, t_mode, n, mat_A, row, col);
  return CEED_ERROR_SUCCESS;
}

int CeedMatrixPseudoinverse(Ceed ceed, const CeedScalar *mat, CeedInt m, CeedInt n, CeedScalar *mat_pinv) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, mat);
  CEED_REQUIRE_POINTER(ceed, mat_pinv);
  CEED_CALL(CheckTall(ceed, m, n));
  return DensePseudoinverse(ceed, m, n, mat, mat_pinv, NULL);
}

int CeedSymmetricSchurDecomposition(Ceed ceed, CeedScalar *mat, CeedScalar *lambda, CeedInt n) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, mat);
  CEED_REQUIRE_POINTER(ceed, lambda);
  CEED_CALL(CheckTall(ceed, n, n));
  return DenseEigensystem(ceed, n, mat, NULL, mat, lambda);
}

int CeedSimultaneousDiagonalization(Ceed ceed, CeedScalar *mat_A, CeedScalar *mat_B, CeedScalar *x, CeedScalar *lambda,
                                    CeedInt n) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, mat_A);
  CEED_REQUIRE_POINTER(ceed, mat_B);
  CEED_REQUIRE_POINTER(ceed, x);
  CEED_REQUIRE_POINTER(ceed, lambda);
  CEED_CALL(CheckTall(ceed, n, n));
  return DenseEigensystem(ceed, n, mat_A, mat_B, x, lambda);
}
