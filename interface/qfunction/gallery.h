// QFunctions made from the gallery.
#pragma once

#include "interface/qfunction/qfunction.h"

// The body of CeedQFunctionCreateInteriorByName. A gallery function that takes its size
// from a context needs no context attached: the size then is that of its output.
int QFunctionCreateByName(Ceed ceed, const char *name, CeedQFunction *qf);

// Checks that a gallery function's fields have room for all that it will read and write.
int GalleryCheckFields(CeedQFunction qf);
