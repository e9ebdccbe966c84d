// The Jacobian of an element's map, for the functions that build geometric data. Entry (c, d) is dx_c / dX_d.
//
// The gallery's sources compile as C for the host, and as CUDA, HIP and OpenCL C for devices.
#ifndef SUMAC_GALLERY_JACOBIAN_H
#define SUMAC_GALLERY_JACOBIAN_H

#include <ceed/types.h>

// Takes the Jacobian at point `i` from the field `dx`, fills in its adjugate and returns its determinant.
// `dim` is a literal at each call, so the branches fold away.
CEED_QFUNCTION_HELPER CeedScalar GalleryAdjugate(CeedInt dim, CeedInt Q, CeedInt i, const CeedScalar *dx,
                                                 CeedScalar adjugate[3][3]) {
  CeedScalar J[3][3], determinant = 0;

  for (CeedInt c = 0; c < dim; c++) {
    for (CeedInt d = 0; d < dim; d++) J[c][d] = dx[(d * dim + c) * (CeedSize)Q + i];
  }
  for (CeedInt d = 0; d < dim; d++) {
    for (CeedInt c = 0; c < dim; c++) {
      const CeedInt c1 = (c + 1) % dim, c2 = (c + 2) % dim, d1 = (d + 1) % dim, d2 = (d + 2) % dim;

      if (dim == 1) adjugate[d][c] = 1;
      else if (dim == 2) adjugate[d][c] = c == d ? J[c1][d1] : -J[c1][d1];
      else adjugate[d][c] = J[c1][d1] * J[c2][d2] - J[c1][d2] * J[c2][d1];
    }
  }
  for (CeedInt c = 0; c < dim; c++) determinant += adjugate[0][c] * J[c][0];
  return determinant;
}

#endif
