// Short ways to make vectors, bases and restrictions.
#pragma once

#include "job.h"

typedef struct {
  CeedElemRestriction restriction;
  CeedBasis           basis;
  CeedInt             num_elem, num_comp;
  CeedSize            length;
  double              index_bytes;
} Space;

// A passive vector, with the space that reads it.
typedef struct {
  Space      space;
  CeedVector vector;
} Data;

// Vectors start where the backend prefers them. MoveToVector frees `values`.
CeedVector MoveToVector(Job *job, CeedSize length, CeedScalar *values);
CeedVector NoiseVector(Job *job, CeedSize length, uint64_t seed);
CeedVector ConstantVector(Job *job, CeedSize length, CeedScalar value);

// A weighted sum of the entries. Where a layout is the backend's own, `position` says where entry i is kept.
double Checksum(CeedVector v);
double ChecksumInOrder(const Job *job, CeedVector v, size_t position(const Job *, size_t i));

CeedBasis LagrangeBasis(Job *job, CeedInt dim, CeedInt num_comp, CeedInt degree, CeedInt Q_1d);
// Bases on triangles or tetrahedra. The true matrices have no zeros to exploit, so noise of their size costs the same.
// Only the linear H1 basis has its true gradient.
CeedBasis SimplexBasis(Job *job, CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q);
CeedBasis NedelecSimplex(Job *job, CeedInt dim, CeedInt P, CeedInt Q);
// The size of a quadrature rule on a triangle or tetrahedron that is exact to twice the degree.
CeedInt NumSimplexPoints(CeedInt dim, CeedInt degree);

// The Lagrange polynomials of P nodes and their slopes, at Q points, as [Q][P] matrices.
typedef struct {
  CeedScalar *values, *slopes;
} Tabulation;

Tabulation TabulateLagrange(CeedInt P, const CeedScalar *nodes, CeedInt Q, const CeedScalar *points);

// Components are interlaced, or each is whole. SpaceWithin's start at `first` in a vector of `length`.
Space InterlacedSpace(Job *job, Connectivity c, CeedInt num_comp, CeedBasis basis);
Space SeparatedSpace(Job *job, Connectivity c, CeedInt num_comp, CeedBasis basis);
Space SpaceWithin(Job *job, Connectivity c, CeedInt num_comp, CeedBasis basis, CeedInt first, CeedSize length);
// Shared unknowns may change sign. With `mixes`, those on a face also combine in pairs.
Space OrientedSpace(Job *job, const Mesh *mesh, Connectivity c, CeedBasis basis, bool mixes);

// The vertices' coordinates, for the mesh's elements or, given `faces`, for those.
Data Coordinates(Job *job, const Mesh *mesh, const Faces *faces, CeedBasis basis);
// Room for `size` values at each point of `space`, in the backend's layout.
Data PointData(Job *job, Space space, CeedInt size);
