#include "spaces.h"

#include <stdlib.h>

CeedVector MoveToVector(Job *job, CeedSize length, CeedScalar *values) {
  CeedVector  v;
  CeedMemType memory;

  CeedGetPreferredMemType(job->ceed, &memory);
  CeedVectorCreate(job->ceed, length, &v);
  CeedVectorSetArray(v, CEED_MEM_HOST, CEED_COPY_VALUES, values);
  free(values);
  CeedVectorSyncArray(v, memory);
  return v;
}

CeedVector NoiseVector(Job *job, CeedSize length, uint64_t seed) {
  return MoveToVector(job, length, NoiseArray(length, seed));
}

CeedVector ConstantVector(Job *job, CeedSize length, CeedScalar value) {
  CeedVector v;

  CeedVectorCreate(job->ceed, length, &v);
  CeedVectorSetValue(v, value);
  return v;
}

double ChecksumInOrder(const Job *job, CeedVector v, size_t position(const Job *, size_t i)) {
  const CeedScalar *values;
  CeedSize          length;
  long double       sum = 0;

  CeedVectorGetLength(v, &length);
  CeedVectorGetArrayRead(v, CEED_MEM_HOST, &values);
  for (CeedSize i = 0; i < length; i++) sum += values[position ? position(job, i) : (size_t)i] * (1.5 + Noise(i));
  CeedVectorRestoreArrayRead(v, &values);
  return (double)sum;
}

double Checksum(CeedVector v) { return ChecksumInOrder(NULL, v, NULL); }

CeedBasis LagrangeBasis(Job *job, CeedInt dim, CeedInt num_comp, CeedInt degree, CeedInt Q_1d) {
  CeedBasis basis;

  CeedBasisCreateTensorH1Lagrange(job->ceed, dim, num_comp, degree + 1, Q_1d, CEED_GAUSS, &basis);
  return basis;
}

CeedBasis SimplexBasis(Job *job, CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q) {
  CeedScalar *grad = NoiseArray(dim * Q * P, 1), *weights = NoiseArray(Q, 2);
  CeedBasis   basis;

  for (CeedInt i = 0; i < Q; i++) weights[i] = (1 + 0.5 * weights[i]) / (6 * Q);
  for (CeedInt i = 0; P == dim + 1 && i < dim * Q * P; i++) grad[i] = (i % P == i / (Q * P) + 1) - (i % P == 0);
  CeedBasisCreateH1(job->ceed, dim == 3 ? CEED_TOPOLOGY_TET : CEED_TOPOLOGY_TRIANGLE, num_comp, P, Q,
                    NoiseArray(Q * P, 3), grad, NoiseArray(dim * Q, 4), weights, &basis);
  return basis;
}

CeedBasis NedelecSimplex(Job *job, CeedInt dim, CeedInt P, CeedInt Q) {
  CeedBasis basis;

  CeedBasisCreateHcurl(job->ceed, dim == 3 ? CEED_TOPOLOGY_TET : CEED_TOPOLOGY_TRIANGLE, 1, P, Q,
                       NoiseArray(3 * Q * P, 1), NoiseArray(3 * Q * P, 2), NoiseArray(3 * Q, 3), NoiseArray(Q, 4),
                       &basis);
  return basis;
}

CeedInt NumSimplexPoints(CeedInt dim, CeedInt degree) {
  static const CeedInt sizes[2][5] = {{1, 3, 6, 12, 16}, {1, 4, 11, 24, 43}};

  return degree < 5 ? sizes[dim - 2][degree] : CeedIntPow(degree + 1, dim);  // Higher rules are collapsed products.
}

Tabulation TabulateLagrange(CeedInt P, const CeedScalar *nodes, CeedInt Q, const CeedScalar *points) {
  CeedScalar *values = Allocate(Q * P, sizeof *values), *slopes = Allocate(Q * P, sizeof *slopes);

  for (CeedInt i = 0; i < Q * P; i++) {
    values[i] = 1;
    for (CeedInt k = 0; k < P; k++) {
      if (k == i % P) continue;
      const CeedScalar rise = 1 / (nodes[i % P] - nodes[k]), factor = (points[i / P] - nodes[k]) * rise;

      slopes[i] = slopes[i] * factor + values[i] * rise;
      values[i] *= factor;
    }
  }
  return (Tabulation){values, slopes};
}

static Space OffsetSpace(Job *job, Connectivity c, CeedInt num_comp, CeedBasis basis, CeedInt first, CeedSize length,
                         CeedInt node_stride, CeedInt comp_stride) {
  const size_t count   = (size_t)c.num_elem * c.size;
  CeedInt     *offsets = Allocate(count, sizeof *offsets);
  Space        space   = {NULL, basis, c.num_elem, num_comp, length, 4.0 * count};

  for (size_t i = 0; i < count; i++) offsets[i] = first + node_stride * c.nodes[i];
  CeedElemRestrictionCreate(job->ceed, c.num_elem, c.size, num_comp, comp_stride, length, CEED_MEM_HOST,
                            CEED_COPY_VALUES, offsets, &space.restriction);
  free(offsets);
  return space;
}

Space SpaceWithin(Job *job, Connectivity c, CeedInt num_comp, CeedBasis basis, CeedInt first, CeedSize length) {
  return OffsetSpace(job, c, num_comp, basis, first, length, num_comp, 1);
}

Space InterlacedSpace(Job *job, Connectivity c, CeedInt num_comp, CeedBasis basis) {
  return SpaceWithin(job, c, num_comp, basis, 0, (CeedSize)num_comp * c.num_nodes);
}

Space SeparatedSpace(Job *job, Connectivity c, CeedInt num_comp, CeedBasis basis) {
  return OffsetSpace(job, c, num_comp, basis, 0, (CeedSize)num_comp * c.num_nodes, 1, c.num_nodes);
}

Space OrientedSpace(Job *job, const Mesh *mesh, Connectivity c, CeedBasis basis, bool mixes) {
  static const CeedInt8 turns[6][4] = {{1, 0, 0, 1},   {0, 1, 1, 0},   {-1, -1, 0, 1},
                                       {0, 1, -1, -1}, {1, 0, -1, -1}, {-1, -1, 1, 0}};
  const size_t          count       = (size_t)c.num_elem * c.size;
  bool                 *flips       = Allocate(count, sizeof *flips);
  CeedInt8             *bands       = Allocate(3 * count, sizeof *bands);
  Space                 space       = {NULL, basis, c.num_elem, 1, c.num_nodes, (mixes ? 7.0 : 5.0) * count};

  for (size_t i = 0; i < count; i++) {
    const int      place = c.places[i % c.size], dimension = PlaceDimension(mesh, place);
    const uint64_t entity = i / c.size * 27 + place;

    flips[i]         = dimension < 3 && Draw(entity, 2);
    bands[3 * i + 1] = flips[i] ? -1 : 1;
    if (!mixes || dimension != 2) continue;
    const CeedInt8 *turn = turns[Draw(entity, 6)];

    bands[3 * i + 1] = turn[0], bands[3 * i + 2] = turn[1], bands[3 * i + 3] = turn[2], bands[3 * i + 4] = turn[3];
    i++;
  }
  if (mixes) {
    CeedElemRestrictionCreateCurlOriented(job->ceed, c.num_elem, c.size, 1, 1, c.num_nodes, CEED_MEM_HOST,
                                          CEED_COPY_VALUES, c.nodes, bands, &space.restriction);
  } else {
    CeedElemRestrictionCreateOriented(job->ceed, c.num_elem, c.size, 1, 1, c.num_nodes, CEED_MEM_HOST, CEED_COPY_VALUES,
                                      c.nodes, flips, &space.restriction);
  }
  free(flips);
  free(bands);
  return space;
}

Data Coordinates(Job *job, const Mesh *mesh, const Faces *faces, CeedBasis basis) {
  if (!job->coordinates) {
    job->vertices = ConnectLagrange(mesh, 1);
    job->coordinates =
        MoveToVector(job, 3 * (CeedSize)job->vertices.num_nodes, VertexCoordinates(mesh, job->vertices, job->geometry));
  }
  return (Data){InterlacedSpace(job, faces ? TraceOf(mesh, job->vertices, *faces) : job->vertices, 3, basis),
                job->coordinates};
}

Data PointData(Job *job, Space space, CeedInt size) {
  CeedInt Q;

  CeedBasisGetNumQuadraturePoints(space.basis, &Q);
  Space points = {NULL, CEED_BASIS_NONE, space.num_elem, size, (CeedSize)space.num_elem * Q * size, 0};

  CeedElemRestrictionCreateStrided(job->ceed, points.num_elem, Q, size, points.length, CEED_STRIDES_BACKEND,
                                   &points.restriction);
  return (Data){points, ConstantVector(job, points.length, 0)};
}
