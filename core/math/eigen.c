// The symmetric eigenproblem by Jacobi's method, which is short, and as accurate as any for small matrices.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/math/dense.h"
#include "core/memory.h"

enum { MAX_SWEEPS = 100 };

// Fills the lower triangle of L so that B = L L^T. False if B is not positive definite.
static bool FactorCholesky(CeedSize n, const CeedScalar *B, long double *L) {
  for (CeedSize i = 0; i < n; i++) {
    for (CeedSize j = 0; j <= i; j++) {
      long double rest = B[i * n + j];

      for (CeedSize k = 0; k < j; k++) rest -= L[i * n + k] * L[j * n + k];
      if (i == j && !(rest > CEED_EPSILON * B[i * n + i])) return false;
      L[i * n + j] = i == j ? sqrtl(rest) : rest / L[j * n + j];
    }
  }
  return true;
}

// Replaces x with L^-1 x.
static void SolveLower(CeedSize n, const long double *L, long double *x, CeedSize stride) {
  for (CeedSize i = 0; i < n; i++) {
    for (CeedSize k = 0; k < i; k++) x[i * stride] -= L[i * n + k] * x[k * stride];
    x[i * stride] /= L[i * n + i];
  }
}

static void Rotate(CeedSize n, long double cosine, long double sine, long double *x, long double *y, CeedSize stride) {
  for (CeedSize i = 0; i < n * stride; i += stride) {
    const long double first = x[i];

    x[i] = cosine * first - sine * y[i];
    y[i] = sine * first + cosine * y[i];
  }
}

// Makes entry (p, q) of C zero by the smaller of the two rotations that do, and applies that to the rows of V too.
static void Annihilate(CeedSize n, CeedSize p, CeedSize q, long double *C, long double *V) {
  // The cotangent is that of twice the angle of rotation.
  const long double cotangent = (C[q * n + q] - C[p * n + p]) / (2 * C[p * n + q]);
  const long double tangent   = copysignl(1, cotangent) / (fabsl(cotangent) + hypotl(cotangent, 1));
  const long double cosine = 1 / hypotl(tangent, 1), sine = tangent * cosine;

  Rotate(n, cosine, sine, &C[p], &C[q], n);
  Rotate(n, cosine, sine, &C[p * n], &C[q * n], 1);
  Rotate(n, cosine, sine, &V[p * n], &V[q * n], 1);
  C[p * n + q] = C[q * n + p] = 0;
}

static bool IsFinite(CeedSize length, const long double *x) {
  for (CeedSize i = 0; i < length; i++) {
    if (!isfinite(x[i])) return false;
  }
  return true;
}

// Rotates C until it is diagonal. False if it does not get there.
static bool Diagonalize(CeedSize n, long double *C, long double *V) {
  bool is_diagonal = false;

  if (!IsFinite(n * n, C)) return false;
  for (int sweep = 0; sweep < MAX_SWEEPS && !is_diagonal; sweep++) {
    is_diagonal = true;
    for (CeedSize p = 0; p < n; p++) {
      for (CeedSize q = p + 1; q < n; q++) {
        if (fabsl(C[p * n + q]) <= LDBL_EPSILON * (fabsl(C[p * n + p]) + fabsl(C[q * n + q]))) continue;
        Annihilate(n, p, q, C, V);
        is_diagonal = false;
      }
    }
  }
  return is_diagonal;
}

// Stores the diagonal of C and the rows of V, in ascending order of the eigenvalues' magnitude.
static void StoreSorted(CeedSize n, const long double *C, const long double *V, CeedScalar *X, CeedScalar *lambda) {
  for (CeedSize j = 0; j < n; j++) {
    const long double size = fabsl(C[j * n + j]);
    CeedSize          rank = 0;

    for (CeedSize k = 0; k < n; k++) rank += k < j ? fabsl(C[k * n + k]) <= size : fabsl(C[k * n + k]) < size;
    lambda[rank] = (CeedScalar)C[j * n + j];
    for (CeedSize i = 0; i < n; i++) X[i * n + rank] = (CeedScalar)V[j * n + i];
  }
}

// With B = L L^T, start from V = L^-1. Then V B V^T = I, which rotations keep, and they make C = V A V^T diagonal.
int DenseEigensystem(Ceed ceed, CeedSize n, const CeedScalar *A, const CeedScalar *B, CeedScalar *X,
                     CeedScalar *lambda) {
  int          err = CEED_ERROR_SUCCESS;
  long double *C;

  CEED_CALL(CEED_NEW(ceed, SizeProduct(3 * n, n), &C));
  long double *V = C + n * n, *L = V + n * n;

  for (CeedSize i = 0; i < n * n; i++) C[i] = A[i];
  for (CeedSize i = 0; i < n; i++) V[i * n + i] = 1;
  if (B) {
    CEED_ENSURE(ceed, FactorCholesky(n, B, L), CEED_ERROR_INCOMPATIBLE,
                "The %td by %td mass matrix B of an eigenproblem is not positive definite; it must be", n, n);
    for (CeedSize j = 0; j < n; j++) SolveLower(n, L, &V[j], n);
    for (CeedSize j = 0; j < n; j++) SolveLower(n, L, &C[j], n);
    for (CeedSize i = 0; i < n; i++) SolveLower(n, L, &C[i * n], 1);
  }
  CEED_ENSURE(ceed, Diagonalize(n, C, V), CEED_ERROR_MINOR,
              "The eigenvalues of a %td by %td matrix did not converge; it must be symmetric and finite", n, n);
  StoreSorted(n, C, V, X, lambda);
done:
  free(C);
  return err;
}
