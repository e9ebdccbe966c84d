#include "mesh.h"

#include <stdlib.h>
#include <string.h>

enum { TETS_PER_CUBE = 6 };

double Noise(uint64_t index) {
  uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15u;

  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9u;
  return (double)((bits ^ bits >> 29) >> 11) / (double)(1ull << 52) - 1;
}

void *Allocate(size_t count, size_t item_size) {
  void *data = calloc(count + 1, item_size);

  if (data) return data;
  fprintf(stderr, "No memory for %zu items of %zu bytes\n", count, item_size);
  exit(EXIT_FAILURE);
}

static CeedInt NumElements(Mesh mesh) {
  return CeedIntPow(mesh.n, MeshDimension(mesh)) * (mesh.shape == SHAPE_TET ? TETS_PER_CUBE : 1);
}

static CeedInt NumElementNodes(Mesh mesh, CeedInt degree) {
  return mesh.shape == SHAPE_TET ? (degree + 1) * (degree + 2) * (degree + 3) / 6
                                 : CeedIntPow(degree + 1, MeshDimension(mesh));
}

// Lists the element's nodes by their places in the lattice that has `degree` steps to a cell. A tetrahedron is the part
// of its cube in which the coordinates come in one order.
static void ListNodes(Mesh mesh, CeedInt degree, CeedInt e, CeedInt *nodes) {
  static const int axes[TETS_PER_CUBE][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
  const bool       is_tet                 = mesh.shape == SHAPE_TET;
  const int       *axis                   = axes[is_tet ? e % TETS_PER_CUBE : TETS_PER_CUBE - 1];
  const CeedInt n = mesh.n, side = n * degree + 1, stride[] = {1, side, side * (mesh.shape == SHAPE_QUAD ? 0 : side)};
  const CeedInt cell   = is_tet ? e / TETS_PER_CUBE : e;
  const CeedInt corner = degree * (cell % n + cell / n % n * stride[1] + cell / n / n * stride[2]);

  for (CeedInt a = 0; a <= (mesh.shape == SHAPE_QUAD ? 0 : degree); a++) {
    for (CeedInt b = 0; b <= (is_tet ? a : degree); b++) {
      for (CeedInt c = 0; c <= (is_tet ? b : degree); c++) {
        *nodes++ = corner + a * stride[axis[0]] + b * stride[axis[1]] + c * stride[axis[2]];
      }
    }
  }
}

// Applies the same permutation to every array of a shuffled mesh.
static void Shuffle(Mesh mesh, void *array, size_t elem_bytes) {
  if (mesh.order != ORDER_SHUFFLED) return;
  char *bytes = array, *spare = Allocate(elem_bytes, 1);

  for (size_t i = NumElements(mesh) - 1; i > 0; i--) {
    const size_t j = (size_t)((Noise(i) + 1) / 2 * (double)i);

    memcpy(spare, bytes + i * elem_bytes, elem_bytes);
    memcpy(bytes + i * elem_bytes, bytes + j * elem_bytes, elem_bytes);
    memcpy(bytes + j * elem_bytes, spare, elem_bytes);
  }
  free(spare);
}

// The first of `count` unknowns of the thing whose record is `*first`, which get their numbers when first asked for.
static CeedInt Touch(CeedInt *first, CeedInt count, CeedInt *num_seen) {
  if (!*first) {
    *first = 1 + *num_seen;
    *num_seen += count;
  }
  return *first - 1;
}

static CeedElemRestriction Lattice(Ceed ceed, Mesh mesh, CeedInt degree, CeedInt num_comp, bool by_touch) {
  const CeedInt num_nodes = CeedIntPow(mesh.n * degree + 1, MeshDimension(mesh)), num_elem = NumElements(mesh);
  const size_t  size    = NumElementNodes(mesh, degree);
  CeedInt      *offsets = Allocate(num_elem * size, sizeof *offsets), *numbers = Allocate(num_nodes, sizeof *numbers);
  CeedInt       num_seen = 0;
  CeedElemRestriction rstr;

  for (CeedInt e = 0; e < num_elem; e++) ListNodes(mesh, degree, e, offsets + e * size);
  for (size_t i = 0; i < num_elem * size; i++) {
    offsets[i] = num_comp * (by_touch ? Touch(&numbers[offsets[i]], 1, &num_seen) : offsets[i]);
  }
  Shuffle(mesh, offsets, size * sizeof *offsets);
  CeedElemRestrictionCreate(ceed, num_elem, (CeedInt)size, num_comp, 1, (CeedSize)num_comp * num_nodes, CEED_MEM_HOST,
                            CEED_COPY_VALUES, offsets, &rstr);
  free(offsets);
  free(numbers);
  return rstr;
}

CeedElemRestriction MeshVertices(Ceed ceed, Mesh mesh) { return Lattice(ceed, mesh, 1, MeshDimension(mesh), false); }

CeedElemRestriction MeshNodes(Ceed ceed, Mesh mesh, CeedInt degree, CeedInt num_comp) {
  return Lattice(ceed, mesh, degree, num_comp, mesh.order != ORDER_LEX);
}

CeedVector MeshCoordinates(Ceed ceed, Mesh mesh) {
  const CeedSize dim = MeshDimension(mesh), side = mesh.n + 1,
                 num_vertices = CeedIntPow(mesh.n + 1, MeshDimension(mesh));
  CeedVector  coordinates;
  CeedScalar *x;

  CeedVectorCreate(ceed, dim * num_vertices, &coordinates);
  CeedVectorGetArrayWrite(coordinates, CEED_MEM_HOST, &x);
  for (CeedSize v = 0; v < num_vertices; v++) {
    for (CeedSize d = 0, rest = v; d < dim; d++, rest /= side) {
      x[dim * v + d] = ((double)(rest % side) + 0.1 * Noise(dim * v + d)) / mesh.n;
    }
  }
  CeedVectorRestoreArray(coordinates, &x);
  return coordinates;
}

// Fills the rows of the transform for the `count` unknowns of an edge, a face or a cell, which has `num_vertices`.
static void Orient(CeedInt num_vertices, CeedInt count, bool is_turned, CeedInt8 *rows) {
  static const CeedInt8 turned_pair[] = {0, 0, 1, -1, -1, 0};

  for (CeedInt i = 0; i < count; i++) rows[3 * i + 1] = num_vertices == 2 && is_turned ? -1 : 1;
  for (CeedInt i = 0; i < count && num_vertices == 3 && is_turned; i += 2)
    memcpy(rows + 3 * i, turned_pair, sizeof turned_pair);
}

CeedElemRestriction MeshEdges(Ceed ceed, Mesh mesh, CeedInt degree) {
  const CeedInt       counts[] = {degree, degree * (degree - 1), degree * (degree - 1) * (degree - 2) / 2};
  const size_t        size = 6 * counts[0] + 4 * counts[1] + counts[2], num_elem = NumElements(mesh);
  CeedInt            *offsets = Allocate(num_elem * size, sizeof *offsets), *next = offsets, num_seen = 0, *records[2];
  CeedInt8           *rows = Allocate(num_elem * size, 3);
  CeedElemRestriction rstr;

  for (int kind = 0; kind < 2; kind++)
    records[kind] = Allocate(CeedIntPow(mesh.n * (kind + 2) + 1, 3), sizeof(CeedInt));
  for (size_t e = 0; e < num_elem; e++) {
    CeedInt vertices[4];

    ListNodes(mesh, 1, (CeedInt)e, vertices);
    for (int kind = 0; kind < 3; kind++) {
      // Each set of vertices is an edge, a face or the cell, and the sum of their coordinates tells it from all others.
      for (unsigned set = 1; set < 16; set++) {
        const CeedInt side = mesh.n + 1, fine = mesh.n * (kind + 2) + 1;
        CeedInt       place = 0, own = 0;

        if (__builtin_popcount(set) != kind + 2) continue;
        for (int i = 0; i < 4 && kind < 2; i++) {
          const CeedInt v = vertices[i];

          if (set >> i & 1) place += v % side + fine * (v / side % side + fine * (v / side / side));
        }
        const CeedInt first = Touch(kind < 2 ? &records[kind][place] : &own, counts[kind], &num_seen);

        Orient(kind + 2, counts[kind], Noise(16 * e + set) < 0, rows + 3 * (next - offsets));
        for (CeedInt i = 0; i < counts[kind]; i++) *next++ = first + i;
      }
    }
  }
  Shuffle(mesh, offsets, size * sizeof *offsets);
  Shuffle(mesh, rows, 3 * size);
  CeedElemRestrictionCreateCurlOriented(ceed, (CeedInt)num_elem, (CeedInt)size, 1, 1, num_seen, CEED_MEM_HOST,
                                        CEED_COPY_VALUES, offsets, rows, &rstr);
  free(offsets);
  free(rows);
  free(records[0]);
  free(records[1]);
  return rstr;
}
