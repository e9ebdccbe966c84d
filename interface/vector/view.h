// Printing a vector.
#pragma once

#include "interface/vector/vector.h"

// Prints all of the vector, as CeedObjectView does.
int VectorView(CeedObject object, FILE *stream);
