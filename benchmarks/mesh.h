// Meshes of the unit square or cube, and the numbering of their nodes. Nothing here calls the library.
#pragma once

#include "support.h"

typedef enum { SHAPE_QUAD, SHAPE_HEX, SHAPE_TET } Shape;

typedef enum {
  BY_TOUCH,   // Elements run along the axes, and nodes are numbered as the elements first meet them.
  BY_ENTITY,  // Elements are in Morton order; the nodes of vertices come first, then edges', faces' and interiors'.
  AT_RANDOM,  // Elements and nodes are both shuffled.
} Numbering;

typedef enum {
  GEOMETRY_CURVED,    // Every vertex is jittered, so that no hexahedron is affine.
  GEOMETRY_STRAIGHT,  // The box is sheared, so that every element is affine and no entry of its metric is zero.
  GEOMETRY_MIXED,     // The box is sheared, and a tenth of the elements, along its low side in x, are jittered too.
} Geometry;

typedef struct {
  Shape     shape;
  Numbering numbering;
  CeedInt   n, num_elem;  // There are n cubes to a side, each whole or cut into six tetrahedra.
  CeedInt  *cells;        // Each element has 6 times its cube, plus which tetrahedron of the cube it is.
} Mesh;

// A node's place in its element is a + 3b + 9c in a hexahedron, where 0, 1 and 2 mean low, inside and high on an axis.
// In a tetrahedron the place has a bit for each vertex of the edge, face or interior that holds the node.
typedef struct {
  CeedInt  num_elem, size, num_nodes;
  CeedInt *nodes;   // [num_elem][size]
  int     *places;  // [size]
} Connectivity;

// Side 2 * axis is an element's low one on that axis, and 2 * axis + 1 its high one.
typedef struct {
  CeedInt count, *elements;
  int    *sides;
} Faces;

static inline CeedInt ShapeDimension(Shape shape) { return shape == SHAPE_QUAD ? 2 : 3; }

Mesh MeshWithSide(CeedInt n, Shape shape, Numbering numbering);
// A mesh in 3D with about `num_cubes`, and at least three to a side.
Mesh MakeMesh(double num_cubes, Shape shape, Numbering numbering);

CeedInt NumLagrangeNodes(Shape shape, CeedInt degree);
int     PlaceDimension(const Mesh *mesh, int place);

// Numbers the nodes of a mesh in 3D so that those of one edge, face or interior are consecutive.
Connectivity Connect(const Mesh *mesh, CeedInt size, const int *places);
Connectivity ConnectLagrange(const Mesh *mesh, CeedInt degree);
Connectivity ConnectNedelec(const Mesh *mesh, CeedInt degree);

// Numbers Lagrange nodes singly: along the axes, or as the elements first meet them. The result has no places.
Connectivity ConnectLattice(const Mesh *mesh, CeedInt degree, bool by_touch);

// Lists the elements in a random order, which depends only on their number.
void ShuffleElements(Connectivity *c);
// Gives each element its own nodes.
Connectivity Disconnect(Connectivity whole);
Connectivity SliceOf(Connectivity whole, CeedInt first, CeedInt end);
Connectivity TraceOf(const Mesh *mesh, Connectivity whole, Faces faces);

Faces BoundaryFaces(const Mesh *mesh, int side);
// Each face between two hexahedra of a mesh numbered BY_TOUCH, as the lower or the upper one sees it.
Faces InteriorFaces(const Mesh *mesh, bool from_above);

// The interlaced coordinates of the nodes of degree 1.
CeedScalar *VertexCoordinates(const Mesh *mesh, Connectivity vertices, Geometry geometry);
