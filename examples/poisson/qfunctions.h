// The physics of the Poisson example. The host runs these functions as they are; devices compile this file at run time.
#pragma once

#include <ceed/types.h>
#include <math.h>

#include "../common/geometry.h"
#include "solution.h"

// Where entry (d, e) of a symmetric 3 by 3 matrix is kept, among six values.
CEED_QFUNCTION_HELPER int Packed(int d, int e) { return d == e ? d : 6 - d - e; }

// From the geometry: the metric that Diffuse uses, and the source to integrate against each test function.
CEED_QFUNCTION(SetUp)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedScalar *metric = out[0], *source = out[1];

  for (CeedInt q = 0; q < Q; q++) {
    const Geometry g = GeometryAt(Q, q, in);

    for (int d = 0; d < 3; d++) {
      for (int e = d; e < 3; e++) {
        metric[Packed(d, e) * Q + q] =
            g.volume * (g.dXdx[d][0] * g.dXdx[e][0] + g.dXdx[d][1] * g.dXdx[e][1] + g.dXdx[d][2] * g.dXdx[e][2]);
      }
    }
    source[q] = g.volume * Source(g.x);
  }
  return 0;
}

// The weak form grad v . grad u, where both gradients are in reference coordinates.
CEED_QFUNCTION(Diffuse)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *du = in[0], *metric = in[1];
  CeedScalar       *dv = out[0];

  for (int d = 0; d < 3; d++) {
    CeedPragmaSIMD for (CeedInt q = 0; q < Q; q++) {
      dv[d * Q + q] = metric[Packed(d, 0) * Q + q] * du[q] + metric[Packed(d, 1) * Q + q] * du[Q + q] +
                      metric[Packed(d, 2) * Q + q] * du[2 * Q + q];
    }
  }
  return 0;
}

// Scales the error at each point so that the 2-norm of all of them is the L2 norm of the error.
CEED_QFUNCTION(WeighError)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *u = in[3];

  for (CeedInt q = 0; q < Q; q++) {
    const Geometry g = GeometryAt(Q, q, in);

    out[0][q] = sqrt(g.volume) * (u[q] - ExactSolution(g.x));
  }
  return 0;
}
