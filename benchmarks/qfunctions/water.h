// Shallow water (depth and two discharges) across the edges of finite volumes.
#pragma once

#include "geometry.h"

typedef struct {
  CeedScalar time_step, gravity, dry_depth;
} WaterContext;

// The HLL flux through an edge with unit normal n. Returns the fastest wave's speed.
CEED_QFUNCTION_HELPER CeedScalar EdgeFlux(const WaterContext *context, const CeedScalar *a, const CeedScalar *b,
                                          const CeedScalar *n, CeedScalar *flux) {
  if (a[0] < context->dry_depth && b[0] < context->dry_depth) return flux[0] = flux[1] = flux[2] = 0;
  const CeedScalar g = context->gravity, wave_a = sqrt(g * a[0]), wave_b = sqrt(g * b[0]);
  const CeedScalar speed_a = (a[1] * n[0] + a[2] * n[1]) / a[0], speed_b = (b[1] * n[0] + b[2] * n[1]) / b[0];
  const CeedScalar low  = fmin(0., fmin(speed_a - wave_a, speed_b - wave_b));
  const CeedScalar high = fmax(0., fmax(speed_a + wave_a, speed_b + wave_b)), scale = 1 / (high - low);

  for (int c = 0; c < 3; c++) {
    const CeedScalar push = c ? g / 2 * n[c ? c - 1 : 0] : 0;

    flux[c] = scale * (high * (a[c] * speed_a + push * a[0] * a[0]) - low * (b[c] * speed_b + push * b[0] * b[0]) +
                       high * low * (b[c] - a[c]));
  }
  return fmax(high, -low);
}

// Maps edge (its normal, and its length over each cell's area), left, right to left, right, flux, Courant numbers.
CEED_QFUNCTION(InteriorEdge)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const WaterContext *context = (const WaterContext *)ctx;

  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar edge[4], a[3], b[3], flux[3];

    Load(Q, i, 4, in[0], edge);
    Load(Q, i, 3, in[1], a);
    Load(Q, i, 3, in[2], b);
    const CeedScalar reach = context->time_step * EdgeFlux(context, a, b, edge, flux);

    for (int c = 0; c < 3; c++) out[0][c * Q + i] = -edge[2] * flux[c], out[1][c * Q + i] = edge[3] * flux[c];
    Store(Q, i, 3, flux, out[2]);
    out[3][i] = reach * edge[2], out[3][Q + i] = reach * edge[3];
  }
  return 0;
}

// Maps edge, left to left, flux, Courant number.
CEED_QFUNCTION(WallEdge)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const WaterContext *context = (const WaterContext *)ctx;

  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar edge[4], a[3], flux[3];

    Load(Q, i, 4, in[0], edge);
    Load(Q, i, 3, in[1], a);
    const CeedScalar normal    = a[1] * edge[0] + a[2] * edge[1];
    const CeedScalar mirror[3] = {a[0], a[1] - 2 * normal * edge[0], a[2] - 2 * normal * edge[1]};

    out[2][i] = context->time_step * EdgeFlux(context, a, mirror, edge, flux) * edge[2];
    for (int c = 0; c < 3; c++) out[0][c * Q + i] = -edge[2] * flux[c];
    Store(Q, i, 3, flux, out[1]);
  }
  return 0;
}
