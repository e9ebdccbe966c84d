// H(curl) and H(div) operators whose coefficients are matrices, chosen by an attribute that is stored at each point.
#pragma once

#include "geometry.h"

// A table is: the number of attributes, each one's material, the number of materials, and each one's 3 x 3 matrix.
// A context is two tables, so its length is known only at run time.
typedef union {
  CeedInt    whole;
  CeedScalar real;
} Slot;

CEED_QFUNCTION_HELPER const Slot *NextTable(const Slot *table) {
  const Slot *materials = table + 1 + table->whole;

  return materials + 1 + 9 * materials->whole;
}

// y = w A M A^T x, for the material M of `attribute`. A has `rows` rows of 3.
CEED_QFUNCTION_HELPER void ApplyMaterial(const Slot *table, CeedInt attribute, CeedScalar w, int rows,
                                         const CeedScalar *A, const CeedScalar *x, CeedScalar *y) {
  const Slot *M    = table + 2 + table->whole + 9 * (table->whole > 0 ? table[attribute].whole : 0);
  CeedScalar  a[3] = {0, 0, 0}, b[3];

  for (int r = 0; r < rows; r++) {
    for (int k = 0; k < 3; k++) a[k] += A[3 * r + k] * x[r];
  }
  for (int k = 0; k < 3; k++) b[k] = M[3 * k].real * a[0] + M[3 * k + 1].real * a[1] + M[3 * k + 2].real * a[2];
  for (int r = 0; r < rows; r++) y[r] = w * Dot(A + 3 * r, b);
}

// Maps dx, weight, attribute to the attribute, w |det J| and K.
CEED_QFUNCTION(BuildTaggedVolume)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9];

    out[0][i]     = in[2][i];
    out[0][Q + i] = in[1][i] * InverseJacobian(Q, i, in[0], K);
    Store(Q, i, 9, K, out[0] + 2 * Q);
  }
  return 0;
}

// Maps dx, weight, attribute to the attribute, the weighted area and the two rows of K.
CEED_QFUNCTION(BuildTaggedSurface)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar frame[9], K[9];

    Load(Q, i, 6, in[0], frame);
    Cross(frame, frame + 3, frame + 6);
    const CeedScalar area_squared = Cofactors(frame, K);

    out[0][i]     = in[2][i];
    out[0][Q + i] = in[1][i] * sqrt(area_squared);
    for (int k = 0; k < 6; k++) out[0][(2 + k) * Q + i] = K[k] / area_squared;
  }
  return 0;
}

// Maps tagged volume, u, curl u to v, curl v.
CEED_QFUNCTION(CurlCurlMass)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *volume = in[0], *u = in[1], *curl_u = in[2];
  CeedScalar       *v = out[0], *curl_v = out[1];

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9], piola[9], x[3], y[3];

    Load(Q, i, 9, volume + 2 * Q, K);
    Load(Q, i, 3, u, x);
    ApplyMaterial((const Slot *)ctx, (CeedInt)volume[i], volume[Q + i], 3, K, x, y);
    Store(Q, i, 3, y, v);
    Cofactors(K, piola);
    Load(Q, i, 3, curl_u, x);
    ApplyMaterial(NextTable((const Slot *)ctx), (CeedInt)volume[i], volume[Q + i], 3, piola, x, y);
    Store(Q, i, 3, y, curl_v);
  }
  return 0;
}

// Maps tagged volume, u to v, in H(div).
CEED_QFUNCTION(FluxMass)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *volume = in[0], *u = in[1];
  CeedScalar       *v = out[0];

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[9], piola[9], x[3], y[3];

    Load(Q, i, 9, volume + 2 * Q, K);
    Cofactors(K, piola);
    Load(Q, i, 3, u, x);
    ApplyMaterial((const Slot *)ctx, (CeedInt)volume[i], volume[Q + i], 3, piola, x, y);
    Store(Q, i, 3, y, v);
  }
  return 0;
}

// Maps tagged surface, u to v, for the tangential part of an H(curl) field.
CEED_QFUNCTION(Impedance)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *surface = in[0], *u = in[1];
  CeedScalar       *v = out[0];

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar K[6], x[2], y[2];

    Load(Q, i, 6, surface + 2 * Q, K);
    Load(Q, i, 2, u, x);
    ApplyMaterial((const Slot *)ctx, (CeedInt)surface[i], surface[Q + i], 2, K, x, y);
    Store(Q, i, 2, y, v);
  }
  return 0;
}
