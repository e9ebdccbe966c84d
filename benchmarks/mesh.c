#include "mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A tetrahedron's vertices lie on a path through its cube, along the axes in one of these orders.
static const int paths[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
static const int thirds[3]   = {1, 3, 9};

static bool IsTet(const Mesh *mesh) { return mesh->shape == SHAPE_TET; }

static CeedInt *RandomPermutation(CeedInt count, uint64_t seed) {
  CeedInt *items = Allocate(count, sizeof *items);

  for (CeedInt i = 0; i < count; i++) items[i] = i;
  for (CeedInt i = count - 1; i > 0; i--) {
    const CeedInt j = Draw(seed + i, i + 1), item = items[i];

    items[i] = items[j];
    items[j] = item;
  }
  return items;
}

// Replaces `*rows` by the same rows in a random order.
static void ShuffleRows(CeedInt **rows, CeedInt count, size_t size) {
  CeedInt *order = RandomPermutation(count, 1), *shuffled = Allocate(count * size, sizeof *shuffled);

  for (CeedInt i = 0; i < count; i++) memcpy(shuffled + i * size, *rows + order[i] * size, size * sizeof *shuffled);
  free(order);
  free(*rows);
  *rows = shuffled;
}

// The cube that has a Morton code, or -1 if it lies outside the mesh.
static CeedInt MortonCube(CeedInt n, CeedInt code) {
  CeedInt x[3] = {0};

  for (int bit = 0; code >> bit; bit++) x[bit % 3] |= (code >> bit & 1) << bit / 3;
  return x[0] < n && x[1] < n && x[2] < n ? x[0] + n * (x[1] + n * x[2]) : -1;
}

Mesh MeshWithSide(CeedInt n, Shape shape, Numbering numbering) {
  const CeedInt per_cube = shape == SHAPE_TET ? 6 : 1, num_elem = CeedIntPow(n, ShapeDimension(shape)) * per_cube;
  Mesh          mesh = {shape, numbering, n, num_elem, Allocate(num_elem, sizeof(CeedInt))};

  for (CeedInt code = 0, e = 0; e < num_elem; code++) {
    const CeedInt cube = numbering == BY_ENTITY ? MortonCube(n, code) : code;

    for (CeedInt k = 0; cube >= 0 && k < per_cube; k++) mesh.cells[e++] = 6 * cube + k;
  }
  if (numbering == AT_RANDOM) ShuffleRows(&mesh.cells, num_elem, 1);
  return mesh;
}

Mesh MakeMesh(double num_cubes, Shape shape, Numbering numbering) {
  return MeshWithSide((CeedInt)fmax(3, round(cbrt(num_cubes))), shape, numbering);
}

CeedInt NumLagrangeNodes(Shape shape, CeedInt p) {
  return shape == SHAPE_TET ? (p + 1) * (p + 2) * (p + 3) / 6 : CeedIntPow(p + 1, ShapeDimension(shape));
}

int PlaceDimension(const Mesh *mesh, int place) {
  if (IsTet(mesh)) return (place & 1) + (place >> 1 & 1) + (place >> 2 & 1) + (place >> 3) - 1;
  return (place % 3 == 1) + (place / 3 % 3 == 1) + (place / 9 == 1);
}

static CeedInt CubeCoordinate(const Mesh *mesh, CeedInt e, int axis) {
  const CeedInt cube = mesh->cells[e] / 6, n = mesh->n;

  return axis == 0 ? cube % n : axis == 1 ? cube / n % n : cube / n / n;
}

// The centre of a place is at x / scale, in cubes. Returns the scale.
static int Locate(const Mesh *mesh, CeedInt e, int place, CeedInt x[3]) {
  const int scale = IsTet(mesh) ? PlaceDimension(mesh, place) + 1 : 2;

  for (int d = 0; d < 3; d++) x[d] = scale * CubeCoordinate(mesh, e, d) + (IsTet(mesh) ? 0 : place / thirds[d] % 3);
  for (int step = 0; IsTet(mesh) && step < 3; step++) {
    for (int vertex = step + 1; vertex < 4; vertex++) x[paths[mesh->cells[e] % 6][step]] += place >> vertex & 1;
  }
  return scale;
}

// Names a vertex, edge, face or interior by its centre, among those of one scale.
static size_t EntityOf(const Mesh *mesh, CeedInt e, int place, int *scale) {
  CeedInt x[3];

  *scale            = Locate(mesh, e, place, x);
  const size_t side = (size_t)*scale * mesh->n + 1;

  return *scale == 4 ? (size_t)e : x[0] + side * (x[1] + side * x[2]);
}

static void ShuffleNodes(Connectivity c) {
  CeedInt *names = RandomPermutation(c.num_nodes, 1u << 30);

  for (size_t i = 0; i < (size_t)c.num_elem * c.size; i++) c.nodes[i] = names[c.nodes[i]];
  free(names);
}

Connectivity Connect(const Mesh *mesh, CeedInt size, const int *places) {
  Connectivity c = {mesh->num_elem, size, 0, Allocate((size_t)mesh->num_elem * size, sizeof(CeedInt)),
                    Duplicate(places, size * sizeof *places)};
  CeedInt     *ends[5], *ranks = Allocate(size, sizeof *ranks), counts[27] = {0};

  for (int scale = 1; scale <= 4; scale++) {
    ends[scale] = Allocate(scale == 4 ? (size_t)mesh->num_elem : (size_t)pow(scale * mesh->n + 1, 3), sizeof(CeedInt));
  }
  for (CeedInt i = 0; i < size; i++) ranks[i] = counts[places[i]]++;
  for (int pass = 0; pass < (mesh->numbering == BY_ENTITY ? 4 : 1); pass++) {
    for (CeedInt i = 0, e = 0; e < mesh->num_elem; i = (i + 1) % size, e += !i) {
      if (mesh->numbering == BY_ENTITY && PlaceDimension(mesh, places[i]) != pass) continue;
      int          scale;
      const size_t entity = EntityOf(mesh, e, places[i], &scale);

      if (!ends[scale][entity]) ends[scale][entity] = c.num_nodes += counts[places[i]];
      c.nodes[(size_t)e * size + i] = ends[scale][entity] - counts[places[i]] + ranks[i];
    }
  }
  for (int scale = 1; scale <= 4; scale++) free(ends[scale]);
  free(ranks);
  if (mesh->numbering == AT_RANDOM) ShuffleNodes(c);
  return c;
}

static Connectivity ConnectTet(const Mesh *mesh, const int per_entity[4]) {
  int *places = Allocate(4 * per_entity[0] + 6 * per_entity[1] + 4 * per_entity[2] + per_entity[3], sizeof *places);
  int  size   = 0;

  for (int dimension = 0; dimension < 4; dimension++) {
    for (int place = 1; place < 16; place++) {
      if (PlaceDimension(mesh, place) != dimension) continue;
      for (int i = 0; i < per_entity[dimension]; i++) places[size++] = place;
    }
  }
  return Connect(mesh, size, places);
}

Connectivity ConnectNedelec(const Mesh *mesh, CeedInt p) {
  return ConnectTet(mesh, (int[]){0, p, p * (p - 1), p * (p - 1) * (p - 2) / 2});
}

Connectivity ConnectLagrange(const Mesh *mesh, CeedInt p) {
  if (IsTet(mesh)) return ConnectTet(mesh, (int[]){1, p - 1, (p - 1) * (p - 2) / 2, (p - 1) * (p - 2) * (p - 3) / 6});
  const CeedInt P      = p + 1;
  int          *places = Allocate(P * P * P, sizeof *places);

  for (CeedInt i = 0; i < P * P * P; i++) {
    for (int d = 0, rest = i; d < 3; d++, rest /= P) places[i] += thirds[d] * ((rest % P > 0) + (rest % P == p));
  }
  return Connect(mesh, P * P * P, places);
}

// Lists the element's nodes by their indices in the lattice that has `degree` steps to a cube.
static void ListLatticeNodes(const Mesh *mesh, CeedInt degree, CeedInt e, CeedInt *nodes) {
  const int    *axis = paths[IsTet(mesh) ? mesh->cells[e] % 6 : 5];
  const CeedInt side = mesh->n * degree + 1, stride[] = {1, side, side * (mesh->shape == SHAPE_QUAD ? 0 : side)};
  CeedInt       corner = 0;

  for (int d = 0; d < 3; d++) corner += degree * CubeCoordinate(mesh, e, d) * stride[d];
  for (CeedInt a = 0; a <= (mesh->shape == SHAPE_QUAD ? 0 : degree); a++) {
    for (CeedInt b = 0; b <= (IsTet(mesh) ? a : degree); b++) {
      for (CeedInt c = 0; c <= (IsTet(mesh) ? b : degree); c++) {
        *nodes++ = corner + a * stride[axis[0]] + b * stride[axis[1]] + c * stride[axis[2]];
      }
    }
  }
}

static void RenumberByTouch(Connectivity c) {
  CeedInt *ordinals = Allocate(c.num_nodes, sizeof *ordinals), num_seen = 0;

  for (size_t i = 0; i < (size_t)c.num_elem * c.size; i++) {
    if (!ordinals[c.nodes[i]]) ordinals[c.nodes[i]] = ++num_seen;
    c.nodes[i] = ordinals[c.nodes[i]] - 1;
  }
  free(ordinals);
}

Connectivity ConnectLattice(const Mesh *mesh, CeedInt degree, bool by_touch) {
  const CeedInt      size = NumLagrangeNodes(mesh->shape, degree);
  const Connectivity c    = {mesh->num_elem, size, CeedIntPow(mesh->n * degree + 1, ShapeDimension(mesh->shape)),
                             Allocate((size_t)mesh->num_elem * size, sizeof(CeedInt)), NULL};

  for (CeedInt e = 0; e < c.num_elem; e++) ListLatticeNodes(mesh, degree, e, c.nodes + (size_t)e * size);
  if (by_touch) RenumberByTouch(c);
  return c;
}

void ShuffleElements(Connectivity *c) { ShuffleRows(&c->nodes, c->num_elem, c->size); }

Connectivity Disconnect(Connectivity whole) {
  whole.num_nodes = whole.num_elem * whole.size;
  whole.nodes     = Allocate(whole.num_nodes, sizeof *whole.nodes);
  for (CeedInt i = 0; i < whole.num_nodes; i++) whole.nodes[i] = i;
  return whole;
}

Connectivity SliceOf(Connectivity whole, CeedInt first, CeedInt end) {
  whole.nodes += (size_t)first * whole.size;
  whole.num_elem = end - first;
  return whole;
}

// A tetrahedron's first three vertices are on a low side of its cube, and its last three on a high one.
static bool IsOnSide(const Mesh *mesh, int place, int side) {
  return IsTet(mesh) ? !(place & (side % 2 ? 1 : 8)) : place / thirds[side / 2] % 3 == side % 2 * 2;
}

Connectivity TraceOf(const Mesh *mesh, Connectivity whole, Faces faces) {
  Connectivity trace = {faces.count, 0, whole.num_nodes, Allocate((size_t)faces.count * whole.size, sizeof(CeedInt)),
                        Allocate(whole.size, sizeof(int))};
  CeedInt     *next  = trace.nodes;

  for (CeedInt f = 0; f < faces.count; f++) {
    for (CeedInt i = 0; i < whole.size; i++) {
      if (!IsOnSide(mesh, whole.places[i], faces.sides[f])) continue;
      *next++ = whole.nodes[(size_t)faces.elements[f] * whole.size + i];
      if (!f) trace.places[trace.size++] = whole.places[i];
    }
  }
  return trace;
}

static Faces NoFaces(size_t room) { return (Faces){0, Allocate(room, sizeof(CeedInt)), Allocate(room, sizeof(int))}; }

static void AddFace(Faces *faces, CeedInt e, int side) {
  faces->elements[faces->count] = e;
  faces->sides[faces->count++]  = side;
}

Faces BoundaryFaces(const Mesh *mesh, int side) {
  Faces faces = NoFaces(2 * mesh->n * mesh->n);

  for (CeedInt e = 0; e < mesh->num_elem; e++) {
    if (IsTet(mesh) && paths[mesh->cells[e] % 6][side % 2 ? 0 : 2] != side / 2) continue;
    if (CubeCoordinate(mesh, e, side / 2) == side % 2 * (mesh->n - 1)) AddFace(&faces, e, side);
  }
  return faces;
}

Faces InteriorFaces(const Mesh *mesh, bool from_above) {
  Faces faces = NoFaces(3 * (size_t)mesh->num_elem);

  for (CeedInt e = 0; e < mesh->num_elem; e++) {
    for (int axis = 0, step = 1; axis < 3; axis++, step *= mesh->n) {
      if (CubeCoordinate(mesh, e, axis) < mesh->n - 1) AddFace(&faces, e + from_above * step, 2 * axis + !from_above);
    }
  }
  return faces;
}

// Places the vertex that has index `corner` in the lattice. Its coordinates start at `x[first]`.
static void PlaceVertex(const Mesh *mesh, Geometry geometry, size_t corner, size_t first, CeedScalar *x) {
  static const double shear[3][3] = {{1, 0.3, 0.25}, {0.35, 1, 0.3}, {0.25, 0.4, 1}};
  const size_t        dim = ShapeDimension(mesh->shape), side = mesh->n + 1;
  const bool          is_jittered =
      geometry == GEOMETRY_CURVED || (geometry == GEOMETRY_MIXED && (double)(corner % side) < round(0.1 * mesh->n));
  double box[3];

  for (size_t d = 0; d < dim; d++, corner /= side) {
    box[d] = ((double)(corner % side) + (is_jittered ? 0.1 * Noise(first + d) : 0)) / mesh->n;
  }
  for (size_t d = 0; d < dim; d++) {
    double sheared = 0;

    for (size_t k = 0; k < dim; k++) sheared += shear[d][k] * (box[k] - 0.5);
    x[first + d] = geometry == GEOMETRY_CURVED ? box[d] : sheared;
  }
}

CeedScalar *VertexCoordinates(const Mesh *mesh, Connectivity vertices, Geometry geometry) {
  const size_t dim = ShapeDimension(mesh->shape);
  CeedScalar  *x   = Allocate(dim * vertices.num_nodes, sizeof *x);

  for (CeedInt e = 0; e < mesh->num_elem; e++) {
    CeedInt corners[8];

    ListLatticeNodes(mesh, 1, e, corners);
    for (CeedInt i = 0; i < vertices.size; i++) {
      PlaceVertex(mesh, geometry, corners[i], dim * vertices.nodes[(size_t)e * vertices.size + i], x);
    }
  }
  return x;
}
