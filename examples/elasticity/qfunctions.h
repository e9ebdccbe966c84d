// The physics of the elasticity example: small strains in an isotropic solid under its own weight.
#pragma once

#include <ceed/types.h>

#include "../common/geometry.h"

typedef struct {
  CeedScalar lambda, mu;  // Lame's parameters.
  CeedScalar weight;      // The downward force on a unit of volume.
} Material;

// Stores each point's volume and inverse Jacobian, and gives the load to integrate against each test function.
CEED_QFUNCTION(SetUp)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const Material *material = (const Material *)ctx;
  CeedScalar     *stored = out[0], *load = out[1];

  for (CeedInt q = 0; q < Q; q++) {
    const Geometry g = GeometryAt(Q, q, in);

    stored[q] = g.volume;
    for (int k = 0; k < 9; k++) stored[(1 + k) * Q + q] = g.dXdx[k / 3][k % 3];
    for (int c = 0; c < 3; c++) load[c * Q + q] = c == 2 ? -material->weight * g.volume : 0;
  }
  return 0;
}

// The weak form grad v : stress(grad u). Entry 3 d + c of `du` and `dv` is component c along reference direction d.
CEED_QFUNCTION(Stress)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar  lambda = ((const Material *)ctx)->lambda, mu = ((const Material *)ctx)->mu;
  const CeedScalar *du = in[0], *stored = in[1];
  CeedScalar       *dv = out[0];

  CeedPragmaSIMD for (CeedInt q = 0; q < Q; q++) {
    CeedScalar dXdx[3][3], grad[3][3], stress[3][3];

    for (int k = 0; k < 9; k++) dXdx[k / 3][k % 3] = stored[(1 + k) * Q + q];
    for (int c = 0; c < 3; c++) {
      for (int j = 0; j < 3; j++) {
        grad[c][j] = du[c * Q + q] * dXdx[0][j] + du[(3 + c) * Q + q] * dXdx[1][j] + du[(6 + c) * Q + q] * dXdx[2][j];
      }
    }
    for (int c = 0; c < 3; c++) {
      for (int j = 0; j < 3; j++) stress[c][j] = mu * (grad[c][j] + grad[j][c]);
      stress[c][c] += lambda * (grad[0][0] + grad[1][1] + grad[2][2]);
    }
    for (int d = 0; d < 3; d++) {
      for (int c = 0; c < 3; c++) {
        dv[(3 * d + c) * Q + q] =
            stored[q] * (stress[c][0] * dXdx[d][0] + stress[c][1] * dXdx[d][1] + stress[c][2] * dXdx[d][2]);
      }
    }
  }
  return 0;
}
