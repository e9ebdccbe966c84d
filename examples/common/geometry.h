// For QFunctions whose first three inputs are those of AddGeometryInputs. This is compiled for devices too.
#pragma once

#include <ceed/types.h>

typedef struct {
  CeedScalar x[3];
  CeedScalar volume;      // The quadrature weight times the Jacobian determinant.
  CeedScalar dXdx[3][3];  // The derivative of reference coordinate [d] by physical coordinate [c].
} Geometry;

CEED_QFUNCTION_HELPER Geometry GeometryAt(CeedInt Q, CeedInt q, const CeedScalar *const *in) {
  CeedScalar dxdX[3][3], cofactors[3][3];
  Geometry   geometry;

  for (int c = 0; c < 3; c++) {
    geometry.x[c] = in[0][c * Q + q];
    for (int d = 0; d < 3; d++) dxdX[c][d] = in[1][(3 * d + c) * Q + q];
  }
  for (int c = 0; c < 3; c++) {
    for (int d = 0; d < 3; d++) {
      cofactors[c][d] = dxdX[(c + 1) % 3][(d + 1) % 3] * dxdX[(c + 2) % 3][(d + 2) % 3] -
                        dxdX[(c + 1) % 3][(d + 2) % 3] * dxdX[(c + 2) % 3][(d + 1) % 3];
    }
  }
  const CeedScalar determinant =
      dxdX[0][0] * cofactors[0][0] + dxdX[0][1] * cofactors[0][1] + dxdX[0][2] * cofactors[0][2];

  geometry.volume = in[2][q] * determinant;
  for (int c = 0; c < 3; c++) {
    for (int d = 0; d < 3; d++) geometry.dXdx[d][c] = cofactors[c][d] / determinant;
  }
  return geometry;
}
