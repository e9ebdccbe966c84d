// QFunctions made from the gallery.
#pragma once

#include "interface/qfunction/qfunction.h"

// These act as CeedQFunctionCreateInteriorByName, AddInput and AddOutput do. A gallery function that takes its size
// from a context needs none: it then has the size of its output.
int QFunctionCreateByName(Ceed ceed, const char *name, CeedQFunction *qf);

// For a gallery function: checks that the fields have room for all that it will read and write.
int GalleryCheckFields(CeedQFunction qf);
