// The physics of the hyperelasticity example: the two terms of its residual. Nobody writes their derivative.
#pragma once

#include <ceed/types.h>
#include <math.h>

#include "../common/geometry.h"

typedef struct {
  CeedScalar lambda, mu;   // Lame's parameters.
  CeedScalar traction[3];  // The force on a unit of undeformed area.
} Constants;

// The first Piola-Kirchhoff stress of a neo-Hookean solid, P = mu F + (lambda log J - mu) F^-T.
CEED_QFUNCTION_HELPER void Stress(const Constants *constants, CeedScalar F[3][3], CeedScalar P[3][3]) {
  CeedScalar       cofactors[3][3];
  const CeedScalar J = Cofactors(F, cofactors), scale = (constants->lambda * log(J) - constants->mu) / J;

  for (int c = 0; c < 3; c++) {
    for (int j = 0; j < 3; j++) P[c][j] = constants->mu * F[c][j] + scale * cofactors[c][j];
  }
}

// The weak form grad v : P(I + grad u). Entry 3 d + c of `du` and `dv` is component c along reference direction d.
CEED_QFUNCTION(InternalForce)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *du = in[3];
  CeedScalar       *dv = out[0];

  CeedPragmaSIMD for (CeedInt q = 0; q < Q; q++) {
    const Geometry g = GeometryAt(Q, q, in);
    CeedScalar     F[3][3], P[3][3];

    for (int c = 0; c < 3; c++) {
      for (int j = 0; j < 3; j++) {
        F[c][j] = c == j;
        for (int d = 0; d < 3; d++) F[c][j] += du[(3 * d + c) * Q + q] * g.dXdx[d][j];
      }
    }
    Stress((const Constants *)ctx, F, P);
    for (int d = 0; d < 3; d++) {
      for (int c = 0; c < 3; c++)
        dv[(3 * d + c) * Q + q] = g.volume * (P[c][0] * g.dXdx[d][0] + P[c][1] * g.dXdx[d][1] + P[c][2] * g.dXdx[d][2]);
    }
  }
  return 0;
}

// The weak form -v . traction on a horizontal face, whose two tangents are `dx`.
CEED_QFUNCTION(Traction)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *dx = in[0], *weight = in[1];

  for (CeedInt q = 0; q < Q; q++) {
    const CeedScalar area = weight[q] * (dx[q] * dx[4 * Q + q] - dx[Q + q] * dx[3 * Q + q]);

    for (int c = 0; c < 3; c++) out[0][c * Q + q] = -area * ((const Constants *)ctx)->traction[c];
  }
  return 0;
}
