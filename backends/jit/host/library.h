// Turns a generated source into a loaded library, through the Ceed's earlier ones, the disk cache or the compiler.
#pragma once

#include "core/qfunction.h"
#include "core/text.h"

// Gives a handle for dlsym, which lasts as long as the QFunction's Ceed; or else NULL, and appends why to `objection`.
int LibraryBuild(CeedQFunction qf, const char *generated, void **handle, Text *objection);
