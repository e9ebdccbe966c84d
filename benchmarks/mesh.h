// Meshes of the unit square or cube, cut into n cells a side, as restrictions with interlaced components.
#pragma once

#include <ceed.h>

typedef enum { SHAPE_QUAD, SHAPE_HEX, SHAPE_TET } Shape;

typedef enum {
  ORDER_TOUCH,     // Nodes are numbered as the elements first meet them, as unstructured codes do.
  ORDER_LEX,       // Nodes are numbered along the axes.
  ORDER_SHUFFLED,  // As ORDER_TOUCH, but the elements are then listed in random order.
} Order;

typedef struct {
  Shape   shape;
  Order   order;
  CeedInt n;
} Mesh;

// A fixed pseudo-random value in [-1, 1) for each index.
double Noise(uint64_t index);

// Zeroed memory. The program ends if there is none.
void *Allocate(size_t count, size_t item_size);

static inline CeedInt MeshDimension(Mesh mesh) { return mesh.shape == SHAPE_QUAD ? 2 : 3; }

// The coordinates of the vertices, jittered so that no element is affine, and the restriction that reads them.
CeedVector          MeshCoordinates(Ceed ceed, Mesh mesh);
CeedElemRestriction MeshVertices(Ceed ceed, Mesh mesh);

// Continuous Lagrange elements.
CeedElemRestriction MeshNodes(Ceed ceed, Mesh mesh, CeedInt degree, CeedInt num_comp);

// Nedelec tetrahedra, with signs on the edges and 2 x 2 transforms on the faces.
CeedElemRestriction MeshEdges(Ceed ceed, Mesh mesh, CeedInt degree);
