// Point data that comes from the mesh.
#pragma once

#include <ceed/types.h>
#ifndef CEED_RUNNING_JIT_PASS
#include <math.h>
#endif

CEED_QFUNCTION_HELPER void Load(CeedInt Q, CeedInt i, int count, const CeedScalar *field, CeedScalar *values) {
  for (int k = 0; k < count; k++) values[k] = field[k * Q + i];
}

CEED_QFUNCTION_HELPER void Store(CeedInt Q, CeedInt i, int count, const CeedScalar *values, CeedScalar *field) {
  for (int k = 0; k < count; k++) field[k * Q + i] = values[k];
}

CEED_QFUNCTION_HELPER CeedScalar Dot(const CeedScalar *a, const CeedScalar *b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

CEED_QFUNCTION_HELPER void Cross(const CeedScalar *a, const CeedScalar *b, CeedScalar *c) {
  c[0] = a[1] * b[2] - a[2] * b[1];
  c[1] = a[2] * b[0] - a[0] * b[2];
  c[2] = a[0] * b[1] - a[1] * b[0];
}

// Matrices are 3 x 3, by rows. Returns the determinant.
CEED_QFUNCTION_HELPER CeedScalar Cofactors(const CeedScalar *A, CeedScalar *C) {
  Cross(A + 3, A + 6, C);
  Cross(A + 6, A, C + 3);
  Cross(A, A + 3, C + 6);
  return Dot(A, C);
}

// K[3 * r + x] = d(reference r) / d(physical x). Returns |det J|.
CEED_QFUNCTION_HELPER CeedScalar InverseJacobian(CeedInt Q, CeedInt i, const CeedScalar *dx, CeedScalar *K) {
  CeedScalar tangents[9];

  Load(Q, i, 9, dx, tangents);
  const CeedScalar det = Cofactors(tangents, K), scale = 1 / det;

  for (int k = 0; k < 9; k++) K[k] *= scale;
  return fabs(det);
}

// The upper triangle, by rows, of w |det J| K K^T.
CEED_QFUNCTION_HELPER void MetricAt(CeedInt Q, CeedInt i, const CeedScalar *dx, CeedScalar w, CeedScalar *g) {
  CeedScalar       K[9];
  const CeedScalar volume = w * InverseJacobian(Q, i, dx, K);

  g[0] = volume * Dot(K, K), g[1] = volume * Dot(K, K + 3), g[2] = volume * Dot(K, K + 6);
  g[3] = volume * Dot(K + 3, K + 3), g[4] = volume * Dot(K + 3, K + 6), g[5] = volume * Dot(K + 6, K + 6);
}

// G[3 * c + x], the physical gradient of `num_comp` components.
CEED_QFUNCTION_HELPER void LoadGradient(CeedInt Q, CeedInt i, int num_comp, const CeedScalar *K, const CeedScalar *du,
                                        CeedScalar *G) {
  for (int c = 0; c < num_comp; c++) {
    const CeedScalar a = du[c * Q + i], b = du[(num_comp + c) * Q + i], d = du[(2 * num_comp + c) * Q + i];

    for (int x = 0; x < 3; x++) G[3 * c + x] = a * K[x] + b * K[3 + x] + d * K[6 + x];
  }
}

// The transpose of LoadGradient, weighted by w.
CEED_QFUNCTION_HELPER void StoreFlux(CeedInt Q, CeedInt i, int num_comp, CeedScalar w, const CeedScalar *K,
                                     const CeedScalar *F, CeedScalar *dv) {
  for (int c = 0; c < num_comp; c++) {
    for (int r = 0; r < 3; r++) dv[(r * num_comp + c) * Q + i] = w * Dot(F + 3 * c, K + 3 * r);
  }
}

// Maps dx, weight to the metric's 6 values.
CEED_QFUNCTION(BuildMetric)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar g[6];

    MetricAt(Q, i, in[0], in[1][i], g);
    Store(Q, i, 6, g, out[0]);
  }
  return 0;
}

// Maps dx, weight to w |det J| and K.
CEED_QFUNCTION(BuildVolume)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9];

    out[0][i] = in[1][i] * InverseJacobian(Q, i, in[0], K);
    Store(Q, i, 9, K, out[0] + Q);
  }
  return 0;
}

// Maps dx, weight to weighted area and unit normal.
CEED_QFUNCTION(BuildSurface)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar tangents[6], normal[3];

    Load(Q, i, 6, in[0], tangents);
    Cross(tangents, tangents + 3, normal);
    const CeedScalar area = sqrt(Dot(normal, normal));

    out[0][i] = in[1][i] * area;
    for (int x = 0; x < 3; x++) out[0][(1 + x) * Q + i] = normal[x] / area;
  }
  return 0;
}
