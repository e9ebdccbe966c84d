// Residuals that store nothing, for derived Jacobians.
#pragma once

#include "solid.h"
#include "standard.h"

CEED_QFUNCTION_HELPER int NeoHookeanStress(const SolidContext solid, bool calls_log, CeedInt Q, const CeedScalar *du,
                                           const CeedScalar *volume, CeedScalar *dv) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9], F[9], H[9], P[9];

    Load(Q, i, 9, volume + Q, K);
    LoadGradient(Q, i, 3, K, du, F);
    const CeedScalar series = Deform(F, H), log_J = calls_log ? log(Cofactors(F, P)) : series;

    for (int k = 0; k < 9; k++) P[k] = solid.mu * F[k] + (solid.lambda * log_J - solid.mu) * H[k];
    StoreFlux(Q, i, 3, volume[i], K, P, dv);
  }
  return 0;
}

// These two map du, volume to dv. A compiler vectorises the first, and not the second, which calls the library.
CEED_QFUNCTION(SolidBySeries)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return NeoHookeanStress(*(const SolidContext *)ctx, false, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(SolidByLog)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return NeoHookeanStress(*(const SolidContext *)ctx, true, Q, in[0], in[1], out[0]);
}

// Maps u, du, the metric to dv. With a branch, the conductivity rises only where u is positive.
CEED_QFUNCTION_HELPER int NonlinearFlux(bool branches, CeedInt Q, const CeedScalar *const *in, CeedScalar *dv) {
  const CeedScalar *u = in[0], *du = in[1], *metric = in[2];

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar g[6];

    Load(Q, i, 6, metric, g);
    Flux(Q, i, 1, branches && u[i] < 0 ? 1 : 1 + u[i] * u[i], g, du, dv);
  }
  return 0;
}

CEED_QFUNCTION(SmoothConduction)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return NonlinearFlux(false, Q, in, out[0]);
}

CEED_QFUNCTION(BranchingConduction)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return NonlinearFlux(true, Q, in, out[0]);
}
