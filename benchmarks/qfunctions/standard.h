// The physics of the standard operators. These are user QFunctions on purpose: a library earns nothing here by tuning
// its gallery.
#pragma once

#include "geometry.h"

// dv = k g du, where g is the upper triangle of a symmetric matrix.
CEED_QFUNCTION_HELPER void Flux(CeedInt Q, CeedInt i, CeedInt num_comp, CeedScalar k, const CeedScalar g[6],
                                const CeedScalar *du, CeedScalar *dv) {
  for (CeedInt c = 0; c < num_comp; c++) {
    const CeedScalar a = k * du[c * Q + i], b = k * du[(num_comp + c) * Q + i], d = k * du[(2 * num_comp + c) * Q + i];
    dv[c * Q + i]                  = g[0] * a + g[1] * b + g[2] * d;
    dv[(num_comp + c) * Q + i]     = g[1] * a + g[3] * b + g[4] * d;
    dv[(2 * num_comp + c) * Q + i] = g[2] * a + g[4] * b + g[5] * d;
  }
}

CEED_QFUNCTION(BuildMass)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9];
    out[0][i] = in[1][i] * InverseJacobian(Q, i, in[0], K);
  }
  return 0;
}

// Stores the volume element, K, and a smooth deformation gradient to linearise about.
CEED_QFUNCTION(BuildSolid)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9];
    out[0][i] = in[1][i] * InverseJacobian(Q, i, in[0], K);
    Store(Q, i, 9, K, out[0] + Q);
    for (int k = 0; k < 9; k++)
      out[0][(10 + k) * Q + i] = (k % 4 == 0) + 0.1 * K[k] / (fabs(K[0]) + fabs(K[1]) + fabs(K[2]));
  }
  return 0;
}

CEED_QFUNCTION(Mass1)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *u = in[0], *dV = in[1];
  CeedScalar       *v                                 = out[0];
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) v[i] = dV[i] * u[i];
  return 0;
}

CEED_QFUNCTION(Mass3)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *u = in[0], *dV = in[1];
  CeedScalar       *v = out[0];
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    for (int c = 0; c < 3; c++) v[c * Q + i] = dV[i] * u[c * Q + i];
  }
  return 0;
}

CEED_QFUNCTION_HELPER int Diffusion(CeedInt Q, CeedInt num_comp, CeedScalar k, const CeedScalar *du,
                                    const CeedScalar *qdata, CeedScalar *dv) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar g[6];
    for (int n = 0; n < 6; n++) g[n] = qdata[n * Q + i];
    Flux(Q, i, num_comp, k, g, du, dv);
  }
  return 0;
}

CEED_QFUNCTION(Diffusion1)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return Diffusion(Q, 1, 1, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Diffusion3)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return Diffusion(Q, 3, 1, in[0], in[1], out[0]);
}

// The context is the conductivity.
CEED_QFUNCTION(Conduction)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return Diffusion(Q, 1, *(const CeedScalar *)ctx, in[0], in[1], out[0]);
}

// Diffusion with the metric recomputed from the mesh coordinates at every apply.
CEED_QFUNCTION(DiffusionFromMesh)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *du = in[0], *dx = in[1], *w = in[2];
  CeedScalar       *dv = out[0];
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar g[6];
    MetricAt(Q, i, dx, w[i], g);
    Flux(Q, i, 1, 1, g, du, dv);
  }
  return 0;
}

// Linearised St. Venant-Kirchhoff solid: dP = dF S + F dS. The context holds lambda and mu.
CEED_QFUNCTION(Kirchhoff)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar  lambda = ((const CeedScalar *)ctx)[0], mu = ((const CeedScalar *)ctx)[1];
  const CeedScalar *du = in[0], *qdata = in[1];
  CeedScalar       *dv = out[0];
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[3][3], F[3][3], dF[3][3], S[3][3], dS[3][3], dP[3][3];
    for (int a = 0; a < 3; a++)
      for (int b = 0; b < 3; b++) K[a][b] = qdata[(1 + 3 * a + b) * Q + i], F[a][b] = qdata[(10 + 3 * a + b) * Q + i];
    for (int c = 0; c < 3; c++)
      for (int x = 0; x < 3; x++)
        dF[c][x] = du[c * Q + i] * K[0][x] + du[(3 + c) * Q + i] * K[1][x] + du[(6 + c) * Q + i] * K[2][x];
    for (int a = 0; a < 3; a++)
      for (int b = 0; b < 3; b++) {
        S[a][b]  = mu * (F[0][a] * F[0][b] + F[1][a] * F[1][b] + F[2][a] * F[2][b] - (a == b));
        dS[a][b] = mu * (dF[0][a] * F[0][b] + dF[1][a] * F[1][b] + dF[2][a] * F[2][b] + F[0][a] * dF[0][b] +
                         F[1][a] * dF[1][b] + F[2][a] * dF[2][b]);
      }
    const CeedScalar ratio = lambda / (2 * mu), pressure = ratio * (S[0][0] + S[1][1] + S[2][2]),
                     d_pressure = ratio * (dS[0][0] + dS[1][1] + dS[2][2]);
    for (int a = 0; a < 3; a++) S[a][a] += pressure, dS[a][a] += d_pressure;
    for (int c = 0; c < 3; c++)
      for (int x = 0; x < 3; x++)
        dP[c][x] = dF[c][0] * S[0][x] + dF[c][1] * S[1][x] + dF[c][2] * S[2][x] + F[c][0] * dS[0][x] +
                   F[c][1] * dS[1][x] + F[c][2] * dS[2][x];
    for (int r = 0; r < 3; r++)
      for (int c = 0; c < 3; c++)
        dv[(3 * r + c) * Q + i] = qdata[i] * (dP[c][0] * K[r][0] + dP[c][1] * K[r][1] + dP[c][2] * K[r][2]);
  }
  return 0;
}

// The 2D problems store the area element, or the upper triangle of the metric.
CEED_QFUNCTION(BuildMass2d)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *dx = in[0], *w = in[1];
  for (CeedInt i = 0; i < Q; i++) out[0][i] = w[i] * (dx[i] * dx[3 * Q + i] - dx[Q + i] * dx[2 * Q + i]);
  return 0;
}

CEED_QFUNCTION(BuildDiffusion2d)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *dx = in[0], *w = in[1];
  for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar xr = dx[i], yr = dx[Q + i], xs = dx[2 * Q + i], ys = dx[3 * Q + i],
                     scale = w[i] / (xr * ys - yr * xs);
    out[0][i]              = scale * (xs * xs + ys * ys);
    out[0][Q + i]          = -scale * (xr * xs + yr * ys);
    out[0][2 * Q + i]      = scale * (xr * xr + yr * yr);
  }
  return 0;
}

CEED_QFUNCTION(Diffusion2d)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *du = in[0], *g = in[1];
  CeedScalar       *dv = out[0];
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar a = du[i], b = du[Q + i];
    dv[i]     = g[i] * a + g[Q + i] * b;
    dv[Q + i] = g[Q + i] * a + g[2 * Q + i] * b;
  }
  return 0;
}

// Stores the metrics of a field in H(curl), as for diffusion, and of its curl, w J^T J / |det J|.
CEED_QFUNCTION(BuildMaxwell)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *dx = in[0], *w = in[1];
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar       g[6], K[9];
    const CeedScalar scale = w[i] / InverseJacobian(Q, i, dx, K);
    MetricAt(Q, i, dx, w[i], g);
    for (int r = 0, n = 0; r < 3; r++) {
      for (int s = r; s < 3; s++, n++) {
        CeedScalar dot = 0;
        for (int x = 0; x < 3; x++) dot += dx[(3 * r + x) * Q + i] * dx[(3 * s + x) * Q + i];
        out[0][n * Q + i]       = g[n];
        out[0][(6 + n) * Q + i] = scale * dot;
      }
    }
  }
  return 0;
}

// Mass plus curl-curl.
CEED_QFUNCTION(Maxwell)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return Diffusion(Q, 1, 1, in[0], in[2], out[0]) + Diffusion(Q, 1, 1, in[1], in[2] + 6 * Q, out[1]);
}
