#include "common/vtk.h"

#include <errno.h>
#include <string.h>

#include "common/system.h"

static void WriteNodeValues(FILE *file, const Space *space, CeedVector vector) {
  const CeedScalar *values;

  CeedVectorGetArrayRead(vector, CEED_MEM_HOST, &values);
  for (CeedSize i = 0; i < space->length; i++)
    fprintf(file, "%.7g%c", values[i], (i + 1) % space->num_comp ? ' ' : '\n');
  CeedVectorRestoreArrayRead(vector, &values);
}

void WriteVtk(const char *path, const Mesh *mesh, const Space *space, const char *name, CeedVector field) {
  const CeedInt side = space->nodes_per_side;
  FILE         *file = fopen(path, "w");

  if (!file) Quit("Cannot create %s: %s", path, strerror(errno));
  fprintf(file, "# vtk DataFile Version 3.0\n%s\nASCII\nDATASET STRUCTURED_GRID\n", name);
  fprintf(file, "DIMENSIONS %d %d %d\nPOINTS %td float\n", side, side, side, space->num_nodes);
  WriteNodeValues(file, &mesh->shape, mesh->coordinates);
  fprintf(file, "POINT_DATA %td\n", space->num_nodes);
  if (space->num_comp == 1) fprintf(file, "SCALARS %s float\nLOOKUP_TABLE default\n", name);
  else fprintf(file, "VECTORS %s float\n", name);
  WriteNodeValues(file, space, field);
  const bool has_failed = ferror(file);

  if (fclose(file) || has_failed) Quit("Cannot write %s: %s", path, strerror(errno));
  printf("Wrote %s\n", path);
}
