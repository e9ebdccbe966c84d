// For QFunctions whose first three inputs are those of AddGeometryInputs. This is compiled for devices too.
#pragma once

#include <ceed/types.h>

typedef struct {
  CeedScalar x[3];
  CeedScalar volume;      // The quadrature weight times the Jacobian determinant.
  CeedScalar dXdx[3][3];  // The derivative of reference coordinate [d] by physical coordinate [c].
} Geometry;

// Returns the determinant.
CEED_QFUNCTION_HELPER CeedScalar Cofactors(CeedScalar A[3][3], CeedScalar cofactors[3][3]) {
  for (int c = 0; c < 3; c++) {
    for (int d = 0; d < 3; d++) {
      cofactors[c][d] = A[(c + 1) % 3][(d + 1) % 3] * A[(c + 2) % 3][(d + 2) % 3] -
                        A[(c + 1) % 3][(d + 2) % 3] * A[(c + 2) % 3][(d + 1) % 3];
    }
  }
  return A[0][0] * cofactors[0][0] + A[0][1] * cofactors[0][1] + A[0][2] * cofactors[0][2];
}

CEED_QFUNCTION_HELPER Geometry GeometryAt(CeedInt Q, CeedInt q, const CeedScalar *const *in) {
  CeedScalar dxdX[3][3], cofactors[3][3];
  Geometry   geometry;

  for (int c = 0; c < 3; c++) {
    geometry.x[c] = in[0][c * Q + q];
    for (int d = 0; d < 3; d++) dxdX[c][d] = in[1][(3 * d + c) * Q + q];
  }
  const CeedScalar determinant = Cofactors(dxdX, cofactors);

  geometry.volume = in[2][q] * determinant;
  for (int c = 0; c < 3; c++) {
    for (int d = 0; d < 3; d++) geometry.dXdx[d][c] = cofactors[c][d] / determinant;
  }
  return geometry;
}
