// The mass operator: v = w det(J) u.
#ifndef SUMAC_GALLERY_MASS_H
#define SUMAC_GALLERY_MASS_H

#include <ceed/types.h>

#include "gallery/jacobian.h"

CEED_QFUNCTION_HELPER int GalleryBuildMass(CeedInt dim, CeedInt Q, const CeedScalar *dx, const CeedScalar *weights,
                                           CeedScalar *qdata) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar adjugate[3][3];

    qdata[i] = weights[i] * GalleryAdjugate(dim, Q, i, dx, adjugate);
  }
  return 0;
}

CEED_QFUNCTION_HELPER int GalleryApplyMass(CeedInt num_comp, CeedInt Q, const CeedScalar *u, const CeedScalar *qdata,
                                           CeedScalar *v) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    for (CeedSize c = 0; c < num_comp; c++) v[c * Q + i] = qdata[i] * u[c * Q + i];
  }
  return 0;
}

CEED_QFUNCTION(Mass1DBuild)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryBuildMass(1, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Mass2DBuild)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryBuildMass(2, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Mass3DBuild)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryBuildMass(3, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(MassApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyMass(1, Q, in[0], in[1], out[0]);
}

CEED_QFUNCTION(Vector3MassApply)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  return GalleryApplyMass(3, Q, in[0], in[1], out[0]);
}

#endif
