// A QFunction with all that the host's compiler is helped with: triangular loops, a branch that reads the context, and
// functions of the mathematical library.
#include <ceed/types.h>
#include <math.h>

CEED_QFUNCTION(Rich)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *c = (const CeedScalar *)ctx;

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar v[3] = {0, 0, 0};

    for (int r = 0; r < 3; r++)
      for (int s = r; s < 3; s++) v[r] += in[0][r * Q + i] * in[0][s * Q + i];
    if (v[0] > 0) v[1] += c[0] * sqrt(v[0]);
    v[2] = fmin(exp(v[2]), 2) + fmax(NAN, pow(1 + v[2], c[1]));
    for (int r = 0; r < 3; r++) out[0][r * Q + i] = v[r];
  }
  return 0;
}
