// Turns a QFunction's source into a loaded library, through its Ceed's earlier ones, the disk cache or the compiler.
#pragma once

#include "core/qfunction.h"
#include "core/text.h"

// Gives the compiled function, which lasts as long as the Ceed, and takes a context of the QFunction's present size. A
// source that cannot be used is no error: it gives NULL, and appends why to `objection`.
int BuildHostFunction(CeedQFunction qf, CeedQFunctionUser *function, Text *objection);

// The objection to a QFunction with a pointer, whose compiled code would get copies of the program's variables.
#define VARIABLES_OBJECTION "its source uses a global or static variable that is not const"
