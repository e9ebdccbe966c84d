/// @file
/// Small dense linear algebra on row-major host arrays. The context serves only to report errors.
#ifndef CEED_BACKEND_DENSE_H
#define CEED_BACKEND_DENSE_H

#include "../ceed.h"

/// Factors an `m` by `n` matrix, `m >= n`, in place. R fills the upper triangle. Below it, column i holds the vector v
/// of the reflection `I - tau[i] v v^T`, whose entry i is an implied 1.
CEED_EXTERN int CeedQRFactorization(Ceed ceed, CeedScalar *mat, CeedScalar *tau, CeedInt m, CeedInt n);

/// Multiplies an `m` by `n` matrix from the left by the Q, or its transpose, of a factored `m` by `k` matrix.
/// Entry (i, j) of the former is `mat_A[i * row + j * col]`.
CEED_EXTERN int CeedHouseholderApplyQ(CeedScalar *mat_A, const CeedScalar *mat_Q, const CeedScalar *tau,
                                      CeedTransposeMode t_mode, CeedInt m, CeedInt n, CeedInt k, CeedInt row,
                                      CeedInt col);

/// Fills the `n` by `m` pseudo-inverse of an `m` by `n` matrix of full column rank.
CEED_EXTERN int CeedMatrixPseudoinverse(Ceed ceed, const CeedScalar *mat, CeedInt m, CeedInt n, CeedScalar *mat_pinv);

/// Replaces a symmetric matrix with its orthonormal eigenvectors, in columns, and fills in the eigenvalues.
CEED_EXTERN int CeedSymmetricSchurDecomposition(Ceed ceed, CeedScalar *mat, CeedScalar *lambda, CeedInt n);

/// Finds X with `X^T B X = I` and `X^T A X = diag(lambda)`, for symmetric A and positive definite B.
/// The columns of X are in ascending order of `|lambda|`.
CEED_EXTERN int CeedSimultaneousDiagonalization(Ceed ceed, CeedScalar *mat_A, CeedScalar *mat_B, CeedScalar *x,
                                                CeedScalar *lambda, CeedInt n);

#endif
