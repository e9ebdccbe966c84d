// A neo-Hookean solid, P = mu F + (lambda log J - mu) F^-T, and Stokes flow.
#pragma once

#include "geometry.h"

typedef struct {
  CeedScalar lambda, mu;
  double     load;  // A labelled field is a double in either precision.
} SolidContext;

// Turns a displacement gradient into F, and gives F^-T. Returns log J.
CEED_QFUNCTION_HELPER CeedScalar Deform(CeedScalar *F, CeedScalar *H) {
  F[0] += 1, F[4] += 1, F[8] += 1;
  const CeedScalar J = Cofactors(F, H), scale = 1 / J;

  for (int k = 0; k < 9; k++) H[k] *= scale;
  // A short series, so that the loop over points can be vectorised.
  const CeedScalar y = (J - 1) / (J + 1), yy = y * y;

  return 2 * y * (1 + yy * (1. / 3 + yy * (1. / 5 + yy / 7)));
}

// Maps du, volume to dv, the displacement gradient.
CEED_QFUNCTION(SolidResidual)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const SolidContext solid = *(const SolidContext *)ctx;
  const CeedScalar  *du = in[0], *volume = in[1];
  CeedScalar        *dv = out[0], *state = out[1];

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9], F[9], H[9], P[9];

    Load(Q, i, 9, volume + Q, K);
    LoadGradient(Q, i, 3, K, du, F);
    for (int k = 0; k < 9; k++) F[k] *= solid.load;
    Store(Q, i, 9, F, state);
    const CeedScalar log_J = Deform(F, H);

    for (int k = 0; k < 9; k++) P[k] = solid.mu * F[k] + (solid.lambda * log_J - solid.mu) * H[k];
    StoreFlux(Q, i, 3, volume[i], K, P, dv);
  }
  return 0;
}

// Maps du, volume, the displacement gradient to dv.
CEED_QFUNCTION(SolidJacobian)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const SolidContext solid = *(const SolidContext *)ctx;
  const CeedScalar  *du = in[0], *volume = in[1], *state = in[2];
  CeedScalar        *dv = out[0];

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9], F[9], H[9], dF[9], M[9], dP[9];

    Load(Q, i, 9, volume + Q, K);
    Load(Q, i, 9, state, F);
    LoadGradient(Q, i, 3, K, du, dF);
    const CeedScalar softening = solid.mu - solid.lambda * Deform(F, H);

    for (int a = 0; a < 3; a++) {
      for (int b = 0; b < 3; b++) M[3 * a + b] = Dot(H + 3 * a, dF + 3 * b);
    }
    const CeedScalar pressure = solid.lambda * (M[0] + M[4] + M[8]);

    for (int a = 0; a < 3; a++) {
      for (int x = 0; x < 3; x++) {
        dP[3 * a + x] = solid.mu * dF[3 * a + x] + pressure * H[3 * a + x] +
                        softening * (M[3 * a] * H[x] + M[3 * a + 1] * H[3 + x] + M[3 * a + 2] * H[6 + x]);
      }
    }
    StoreFlux(Q, i, 3, volume[i], K, dP, dv);
  }
  return 0;
}

// Maps du, p, volume to dv, q. The context is the viscosity.
CEED_QFUNCTION(StokesFlow)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar viscosity = *(const CeedScalar *)ctx, *du = in[0], *p = in[1], *volume = in[2];
  CeedScalar      *dv = out[0], *q = out[1];

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9], G[9], S[9];

    Load(Q, i, 9, volume + Q, K);
    LoadGradient(Q, i, 3, K, du, G);
    for (int a = 0; a < 3; a++) {
      for (int b = 0; b < 3; b++) S[3 * a + b] = viscosity * (G[3 * a + b] + G[3 * b + a]) - (a == b ? p[i] : 0);
    }
    StoreFlux(Q, i, 3, volume[i], K, S, dv);
    q[i] = -volume[i] * (G[0] + G[4] + G[8]);
  }
  return 0;
}
