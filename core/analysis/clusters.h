// Orders elements by the mesh's connections alone, for when neither they nor the nodes are numbered with any locality.
#pragma once

#include "core/restriction.h"

// Lists all elements of a restriction with offsets, in clusters of up to `size` that share nodes. Each cluster starts
// beside an earlier one.
int ClusterElements(CeedElemRestriction rstr, CeedSize size, CeedInt *elements);
