// Diffusion for any dimension and number of components, which only the context tells.
#pragma once

#include "geometry.h"

typedef struct {
  CeedInt    dim, num_comp;
  CeedScalar coefficient;
} ShapeContext;

// g is the upper triangle of a symmetric matrix, by rows.
CEED_QFUNCTION_HELPER void Diffuse(CeedInt Q, CeedInt i, int dim, int num_comp, const CeedScalar *g,
                                   const CeedScalar *du, CeedScalar *dv) {
  for (int c = 0; c < num_comp; c++) {
    CeedScalar slopes[3];

    for (int s = 0; s < dim; s++) slopes[s] = du[(s * num_comp + c) * Q + i];
    for (int r = 0; r < dim; r++) {
      CeedScalar sum = 0;

      for (int s = 0; s < dim; s++)
        sum += slopes[s] * g[r < s ? r * dim - r * (r + 1) / 2 + s : s * dim - s * (s + 1) / 2 + r];
      dv[(r * num_comp + c) * Q + i] = sum;
    }
  }
}

CEED_QFUNCTION_HELPER void DiffuseStored(CeedInt Q, int dim, int num_comp, const CeedScalar *du,
                                         const CeedScalar *metric, CeedScalar *dv) {
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar g[6];

    Load(Q, i, dim * (dim + 1) / 2, metric, g);
    Diffuse(Q, i, dim, num_comp, g, du, dv);
  }
}

CEED_QFUNCTION_HELPER void DiffuseFromMesh(CeedInt Q, int dim, int num_comp, CeedScalar coefficient,
                                           const CeedScalar *du, const CeedScalar *dx, const CeedScalar *weight,
                                           CeedScalar *dv) {
  for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar w = coefficient * weight[i];
    CeedScalar       g[6];

    if (dim == 1) g[0] = w / dx[i];
    if (dim == 2) {
      const CeedScalar a = dx[i], b = dx[Q + i], c = dx[2 * Q + i], d = dx[3 * Q + i], scale = w / (a * d - b * c);

      g[0] = scale * (c * c + d * d), g[1] = -scale * (a * c + b * d), g[2] = scale * (a * a + b * b);
    }
    if (dim == 3) MetricAt(Q, i, dx, w, g);
    Diffuse(Q, i, dim, num_comp, g, du, dv);
  }
}

// Maps du, metric to dv. Branches that are not taken may index past the ends of the fields.
CEED_QFUNCTION(SwitchStored)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const ShapeContext *shape = (const ShapeContext *)ctx;

  switch (4 * shape->dim + shape->num_comp) {
    case 4 * 1 + 1: DiffuseStored(Q, 1, 1, in[0], in[1], out[0]); break;
    case 4 * 2 + 1: DiffuseStored(Q, 2, 1, in[0], in[1], out[0]); break;
    case 4 * 2 + 2: DiffuseStored(Q, 2, 2, in[0], in[1], out[0]); break;
    case 4 * 3 + 1: DiffuseStored(Q, 3, 1, in[0], in[1], out[0]); break;
    case 4 * 3 + 3: DiffuseStored(Q, 3, 3, in[0], in[1], out[0]); break;
  }
  return 0;
}

// Maps du, dx, weight to dv.
CEED_QFUNCTION(SwitchFromMesh)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const ShapeContext *shape = (const ShapeContext *)ctx;
  const CeedScalar    k     = shape->coefficient;

  switch (4 * shape->dim + shape->num_comp) {
    case 4 * 1 + 1: DiffuseFromMesh(Q, 1, 1, k, in[0], in[1], in[2], out[0]); break;
    case 4 * 2 + 1: DiffuseFromMesh(Q, 2, 1, k, in[0], in[1], in[2], out[0]); break;
    case 4 * 2 + 2: DiffuseFromMesh(Q, 2, 2, k, in[0], in[1], in[2], out[0]); break;
    case 4 * 3 + 1: DiffuseFromMesh(Q, 3, 1, k, in[0], in[1], in[2], out[0]); break;
    case 4 * 3 + 3: DiffuseFromMesh(Q, 3, 3, k, in[0], in[1], in[2], out[0]); break;
  }
  return 0;
}

// Maps du, metric to dv, with a loop whose length is in the context.
CEED_QFUNCTION(LoopStored)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  DiffuseStored(Q, 3, ((const ShapeContext *)ctx)->num_comp, in[0], in[1], out[0]);
  return 0;
}
