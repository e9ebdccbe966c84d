// Copying and scaling fields of any size. The size is the CeedInt at the start of the context.
#ifndef SUMAC_GALLERY_SCALE_H
#define SUMAC_GALLERY_SCALE_H

#include <ceed/types.h>

// A size known only at run time would keep a thread's arrays out of registers. So devices get the largest size that the
// fields allow as a literal; the context's is no larger, and entries beyond it are unspecified.
CEED_QFUNCTION_HELPER CeedSize GallerySize(const void *ctx) {
#ifdef SUMAC_GALLERY_SIZE
  return SUMAC_GALLERY_SIZE;
#else
  return *(const CeedInt *)ctx;
#endif
}

CEED_QFUNCTION(Identity)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedSize length = GallerySize(ctx) * Q;

  CeedPragmaSIMD for (CeedSize i = 0; i < length; i++) out[0][i] = in[0][i];
  return 0;
}

CEED_QFUNCTION(IdentityScalar)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) out[0][i] = in[0][i];
  return 0;
}

CEED_QFUNCTION(Scale)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedSize length = GallerySize(ctx) * Q;

  CeedPragmaSIMD for (CeedSize i = 0; i < length; i++) out[0][i] = in[1][i] * in[0][i];
  return 0;
}

CEED_QFUNCTION(ScaleScalar)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedSize size = GallerySize(ctx);

  for (CeedSize k = 0; k < size; k++) {
    CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) out[0][k * Q + i] = in[1][i] * in[0][k * Q + i];
  }
  return 0;
}

#endif
