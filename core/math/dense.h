// Small dense linear algebra on row-major host matrices. Sizes are not negative, and the caller has checked them.
#pragma once

#include "core/error.h"

// C = A B, where A is m by k and B is k by n.
void DenseMultiply(CeedSize m, CeedSize n, CeedSize k, const CeedScalar *A, const CeedScalar *B, CeedScalar *C);

// Householder QR in place, for m >= n, stored as CeedQRFactorization describes.
void DenseFactorQR(CeedSize m, CeedSize n, CeedScalar *A, CeedScalar *tau);

// Multiplies `num_columns` columns of A from the left by the Q, or its transpose, of a factored m by n matrix.
void DenseApplyQ(CeedSize m, CeedSize n, const CeedScalar *factored, const CeedScalar *tau, CeedTransposeMode t_mode,
                 CeedSize num_columns, CeedScalar *A, CeedSize row_stride, CeedSize column_stride);

// Fills the n by m pseudo-inverse of an m by n matrix, m >= n. Lack of full column rank leaves `inverse` alone, and is
// reported through `has_full_rank`, or as an error if that is NULL.
int DensePseudoinverse(Ceed ceed, CeedSize m, CeedSize n, const CeedScalar *A, CeedScalar *inverse,
                       bool *has_full_rank);

// Solves A X = B X diag(lambda) with X^T B X = I, for symmetric A and positive definite B; NULL is the identity.
// The columns of X are in ascending order of |lambda|. X may be A. A failure writes nothing.
int DenseEigensystem(Ceed ceed, CeedSize n, const CeedScalar *A, const CeedScalar *B, CeedScalar *X,
                     CeedScalar *lambda);
