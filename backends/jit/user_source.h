// The lines with which a generated source takes in a QFunction's, for the host or a device.
#pragma once

#include "core/qfunction.h"
#include "core/text.h"

// True for a function's name, which in C++ may have template arguments.
bool IsFunctionName(const char *name);

// Appends the Ceed's defines, and then the include of the QFunction's source, which must have one.
int EmitDefinesAndInclude(Text *source, CeedQFunction qf);
