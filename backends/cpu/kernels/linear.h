// Evaluates a trilinear field, such as the coordinates of straight-sided hexahedra, at one plane of points. Each result
// takes only two products, so the stores are the whole cost, and a plane is made just before the QFunction reads it.
#pragma once

#include "backends/cpu/kernels/lanes.h"

INLINE Lanes Blend(const CeedScalar *row, Lanes first, Lanes second) { return row[0] * first + row[1] * second; }

// Contracts the slowest axis of 2 * count vectors.
INLINE void BlendHalves(int count, const CeedScalar *row, const Lanes *in, Lanes *out) {
  UNROLLED for (int n = 0; n < count; n++) out[n] = Blend(row, in[n], in[count + n]);
}

// Evaluates one component for one vector of elements.
INLINE void EvaluateCorners(LinearPlane plane, bool is_gradient, const CeedScalar *nodal, CeedScalar *out) {
  Lanes corners[8], face[4], face_dz[4];

  UNROLLED for (int n = 0; n < 8; n++) corners[n] = Load(nodal + n * plane.width);
  BlendHalves(4, plane.interp + 2 * plane.z, corners, face);
  BlendHalves(4, plane.grad + 2 * plane.z, corners, face_dz);
  for (CeedSize y = 0; y < plane.Q; y++) {
    Lanes edge[2], edge_dy[2], edge_dz[2];

    BlendHalves(2, plane.interp + 2 * y, face, edge);
    BlendHalves(2, plane.grad + 2 * y, face, edge_dy);
    BlendHalves(2, plane.interp + 2 * y, face_dz, edge_dz);
    for (CeedSize x = 0; x < plane.Q; x++, out += plane.width) {
      const CeedScalar interp[] = {plane.interp[2 * x], plane.interp[2 * x + 1]};

      Store(out, Blend(is_gradient ? plane.grad + 2 * x : interp, edge[0], edge[1]));
      if (!is_gradient) continue;
      Store(out + plane.direction_stride, Blend(interp, edge_dy[0], edge_dy[1]));
      Store(out + 2 * plane.direction_stride, Blend(interp, edge_dz[0], edge_dz[1]));
    }
  }
}

static void EvaluateLinearPlane(const Step *step, Batch *batch) {
  const LinearPlane plane = *(const LinearPlane *)step->data;

  for (CeedSize c = 0; c < plane.num_comp; c++) {
    for (CeedSize e = 0; e < plane.width; e += LANES) {
      const CeedScalar *nodal = StepInput(step, batch) + c * 8 * plane.width + e;
      CeedScalar       *out   = StepOutput(step, batch) + c * plane.Q * plane.Q * plane.width + e;

      if (plane.is_gradient) EvaluateCorners(plane, true, nodal, out);
      else EvaluateCorners(plane, false, nodal, out);
    }
  }
}
