// The Poisson operator: dv = S du, with the symmetric matrix S = w det(J) J^-1 J^-T.
#ifndef SUMAC_GALLERY_POISSON_H
#define SUMAC_GALLERY_POISSON_H

#include <ceed/types.h>

#include "gallery/jacobian.h"

// Where entry (d, e) of S is stored. The order is Voigt's: 00, 11, 01 in 2D, and 00, 11, 22, 12, 02, 01 in 3D.
CEED_QFUNCTION_HELPER CeedSize GalleryVoigt(CeedInt dim, CeedInt d, CeedInt e) {
  return d == e ? d : 3 * (dim - 1) - d - e;
}

CEED_QFUNCTION_HELPER int GalleryBuildPoisson(CeedInt dim, CeedInt Q, const CeedScalar *dx, const CeedScalar *weights,
                                              CeedScalar *qdata) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar       adjugate[3][3];
    const CeedScalar factor = weights[i] / GalleryAdjugate(dim, Q, i, dx, adjugate);

    for (CeedInt d = 0; d < dim; d++) {
      for (CeedInt e = 0; e < dim; e++) {
        CeedScalar sum = 0;

        for (CeedInt c = 0; c < dim; c++) sum += adjugate[d][c] * adjugate[e][c];
        if (e <= d) qdata[GalleryVoigt(dim, d, e) * Q + i] = factor * sum;
      }
    }
  }
  return 0;
}

CEED_QFUNCTION_HELPER int GalleryApplyPoisson(CeedInt dim, CeedSize num_comp, CeedInt Q, const CeedScalar *du,
                                              const CeedScalar *qdata, CeedScalar *dv) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar S[3][3];

    for (CeedInt d = 0; d < dim; d++) {
      for (CeedInt e = 0; e < dim; e++) S[d][e] = qdata[GalleryVoigt(dim, d, e) * Q + i];
    }
    for (CeedInt c = 0; c < num_comp; c++) {
      CeedScalar gradient[3];

      for (CeedInt d = 0; d < dim; d++) gradient[d] = du[(d * num_comp + c) * Q + i];
      for (CeedInt d = 0; d < dim; d++) {
        CeedScalar flux = S[d][0] * gradient[0];

        for (CeedInt e = 1; e < dim; e++) flux += S[d][e] * gradient[e];
        dv[(d * num_comp + c) * Q + i] = flux;
      }
    }
  }
  return 0;
}

CEED_QFUNCTION(Poisson1DBuild)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryBuildPoisson(1, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Poisson2DBuild)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryBuildPoisson(2, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Poisson3DBuild)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryBuildPoisson(3, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Poisson1DApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyPoisson(1, 1, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Poisson2DApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyPoisson(2, 1, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Poisson3DApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyPoisson(3, 1, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Vector3Poisson1DApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyPoisson(1, 3, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Vector3Poisson2DApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyPoisson(2, 3, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Vector3Poisson3DApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyPoisson(3, 3, Q, in[0], in[1], out[0]);
}

#endif
