// Point data and operators that several groups of cases use.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "../actions.h"
#include "../operators.h"
#include "cases.h"

enum { MAX_POINTS_1D = MAX_DEGREE + 2 };

// A mesh of hexahedra on which `num_comp` components of the job's degree make about the wanted number of unknowns.
Mesh HexMesh(Job *job, CeedInt num_comp, Numbering numbering);
// The number of cubes whose tetrahedra have the wanted number of Nedelec unknowns of the job's degree.
double NumNedelecCubes(const Job *job);

// These spaces have Q_1d Gauss points on an axis.
Space HexSpace(Job *job, const Mesh *mesh, CeedInt num_comp, CeedInt degree, CeedInt Q_1d);
Data  HexCoordinates(Job *job, const Mesh *mesh, CeedInt Q_1d);

Data MetricData(Job *job, Data coordinates);
Data VolumeData(Job *job, Data coordinates);
Data SurfaceData(Job *job, const Mesh *mesh, Faces faces, CeedBasis vertex_basis);

CeedOperator DiffusionOperator(Job *job, Space space, Data metric, CeedScalar conductivity);

typedef struct {
  CeedOperator residual, jacobian;  // The residual stores the state that the Jacobian reads.
  CeedVector   displacement;        // The state has been stored for this displacement.
  Space        space;
} Solid;

// The solid's context has the label "load".
Solid MakeSolid(Job *job, const Mesh *mesh);
