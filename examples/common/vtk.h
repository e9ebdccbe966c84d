// Output for ParaView and VisIt.
#pragma once

#include "common/mesh.h"

// Writes a field with one or three components, and the mesh's own degree, as a grid through all the nodes.
// A path that ends in .vtu or .vts gets that XML format, and any other the legacy format.
// The program quits if the file cannot be written.
void WriteVtk(const char *path, const Mesh *mesh, const Space *space, const char *name, CeedVector field);
