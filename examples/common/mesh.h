// A mesh, and finite-element spaces on it. MeshCreate fills a quarter of a ring with curved hexahedra: radius 1 to 2,
// angle 0 to 90 degrees, height 0 to 1. Elements and nodes are numbered along those three axes, in that order. A mesh
// from elsewhere has no such grid, and leaves `size` and the counts per side at zero.
#pragma once

#include <ceed.h>

// Continuous Lagrange elements, with each node's components side by side.
typedef struct {
  CeedInt             degree, num_comp, nodes_per_side;
  CeedSize            num_nodes, length;
  CeedElemRestriction restriction;
  CeedBasis           basis;
} Space;

typedef struct {
  Ceed       ceed;
  CeedInt    size, num_elem;
  CeedInt    points_per_side;  // All spaces share one quadrature rule, with this many points along an axis.
  Space      shape;            // The space of the coordinates.
  CeedVector coordinates;
} Mesh;

// A mesh of size^3 elements, whose shapes have the given degree.
Mesh MeshCreate(Ceed ceed, CeedInt size, CeedInt degree);
void MeshDestroy(Mesh *mesh);

// A QFunction whose context is a copy of the `size` bytes of `constants`.
CeedQFunction CreateQFunction(Ceed ceed, CeedQFunctionUser function, const char *source, const void *constants,
                              size_t size);

// Give a QFunction, and then its operator, three inputs: the position, its reference gradient, and the weight.
void AddGeometryInputs(CeedQFunction qf);
void SetGeometryInputs(const Mesh *mesh, CeedOperator op);

// Makes storage for `size` values at each quadrature point.
void CreatePointData(const Mesh *mesh, CeedInt size, CeedElemRestriction *restriction, CeedVector *values);

Space SpaceCreate(const Mesh *mesh, CeedInt degree, CeedInt num_comp);
void  SpaceDestroy(Space *space);

// The same unknowns, with the restriction and the basis of the elements' faces at height 1.
Space SpaceOnTop(const Mesh *mesh, const Space *space);

// A vector of zeros.
CeedVector SpaceCreateVector(const Space *space);

typedef enum { WHOLE_BOUNDARY, FACE_AT_ANGLE_ZERO, BOTH_ENDS } Boundary;

bool IsOnBoundary(const Space *space, Boundary boundary, CeedSize node);

// Prints what is about to be solved, and where.
void PrintProblem(const Mesh *mesh, const Space *space);
