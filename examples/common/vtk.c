// Writes a solution and its mesh as a VTK file.
#include "common/vtk.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "common/system.h"

static void WriteNodeValues(FILE *file, const Space *space, CeedVector vector) {
  const CeedScalar *values;

  CeedVectorGetArrayRead(vector, CEED_MEM_HOST, &values);
  for (CeedSize i = 0; i < space->length; i++)
    fprintf(file, "%.7g%c", values[i], (i + 1) % space->num_comp ? ' ' : '\n');
  CeedVectorRestoreArrayRead(vector, &values);
}

static void WriteLegacy(FILE *file, const Mesh *mesh, const Space *space, const char *name, CeedVector field) {
  const CeedInt side = space->nodes_per_side;

  fprintf(file, "# vtk DataFile Version 3.0\n%s\nASCII\nDATASET STRUCTURED_GRID\n", name);
  fprintf(file, "DIMENSIONS %d %d %d\nPOINTS %td float\n", side, side, side, space->num_nodes);
  WriteNodeValues(file, &mesh->shape, mesh->coordinates);
  fprintf(file, "POINT_DATA %td\n", space->num_nodes);
  if (space->num_comp == 1) fprintf(file, "SCALARS %s float\nLOOKUP_TABLE default\n", name);
  else fprintf(file, "VECTORS %s float\n", name);
  WriteNodeValues(file, space, field);
}

static void WriteXmlArray(FILE *file, const Space *space, const char *name, CeedVector vector) {
  fprintf(file, "<DataArray type=\"Float32\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"ascii\">\n", name,
          space->num_comp);
  WriteNodeValues(file, space, vector);
  fputs("</DataArray>\n", file);
}

static void WriteXmlNodes(FILE *file, const Mesh *mesh, const Space *space, const char *name, CeedVector field) {
  fprintf(file, "<PointData %s=\"%s\">\n", space->num_comp == 1 ? "Scalars" : "Vectors", name);
  WriteXmlArray(file, space, name, field);
  fputs("</PointData>\n<Points>\n", file);
  WriteXmlArray(file, &mesh->shape, "coordinates", mesh->coordinates);
  fputs("</Points>\n", file);
}

static void WriteStructured(FILE *file, const Mesh *mesh, const Space *space, const char *name, CeedVector field) {
  const CeedInt n = space->nodes_per_side - 1;

  fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"StructuredGrid\" version=\"0.1\">\n", file);
  fprintf(file, "<StructuredGrid WholeExtent=\"0 %d 0 %d 0 %d\">\n<Piece Extent=\"0 %d 0 %d 0 %d\">\n", n, n, n, n, n,
          n);
  WriteXmlNodes(file, mesh, space, name, field);
  fputs("</Piece>\n</StructuredGrid>\n</VTKFile>\n", file);
}

// A hexahedron lists its lower face anticlockwise, and then its upper one.
static void WriteHexahedra(FILE *file, CeedSize side, CeedSize num_cells) {
  enum { VTK_HEXAHEDRON = 12 };
  const CeedSize n = side - 1, face[] = {0, 1, side + 1, side};

  fputs("<Cells>\n<DataArray type=\"Int64\" Name=\"connectivity\" format=\"ascii\">\n", file);
  for (CeedSize cell = 0; cell < num_cells; cell++) {
    const CeedSize first = cell % n + side * (cell / n % n + side * (cell / n / n));

    for (int i = 0; i < 8; i++) fprintf(file, "%td%c", first + face[i % 4] + i / 4 * side * side, i < 7 ? ' ' : '\n');
  }
  fputs("</DataArray>\n<DataArray type=\"Int64\" Name=\"offsets\" format=\"ascii\">\n", file);
  for (CeedSize cell = 1; cell <= num_cells; cell++) fprintf(file, "%td\n", 8 * cell);
  fputs("</DataArray>\n<DataArray type=\"UInt8\" Name=\"types\" format=\"ascii\">\n", file);
  for (CeedSize cell = 0; cell < num_cells; cell++) fprintf(file, "%d\n", VTK_HEXAHEDRON);
  fputs("</DataArray>\n</Cells>\n", file);
}

static void WriteUnstructured(FILE *file, const Mesh *mesh, const Space *space, const char *name, CeedVector field) {
  const CeedSize side = space->nodes_per_side, num_cells = (side - 1) * (side - 1) * (side - 1);

  fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" version=\"0.1\">\n<UnstructuredGrid>\n", file);
  fprintf(file, "<Piece NumberOfPoints=\"%td\" NumberOfCells=\"%td\">\n", space->num_nodes, num_cells);
  WriteXmlNodes(file, mesh, space, name, field);
  WriteHexahedra(file, side, num_cells);
  fputs("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n", file);
}

static bool HasExtension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');

  return dot && !strcasecmp(dot, extension);
}

void WriteVtk(const char *path, const Mesh *mesh, const Space *space, const char *name, CeedVector field) {
  FILE *file = fopen(path, "w");

  if (!file) Quit("Cannot create %s: %s", path, strerror(errno));
  if (HasExtension(path, ".vtu")) WriteUnstructured(file, mesh, space, name, field);
  else if (HasExtension(path, ".vts")) WriteStructured(file, mesh, space, name, field);
  else WriteLegacy(file, mesh, space, name, field);
  const bool has_failed = ferror(file);

  if (fclose(file) || has_failed) Quit("Cannot write %s: %s", path, strerror(errno));
  printf("Wrote %s\n", path);
}
