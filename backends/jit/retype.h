// Fits a user's file to the dual numbers of jit-source/derivative/, where a macro for CeedScalar cannot.
#pragma once

#include "core/text.h"

// Edits normalised text, and keeps the numbers of its lines:
// - Outside a struct's members, `void *` becomes a JitPointer, whose casts give a context the layout that they expect.
// - A member that points to CeedScalar still points to plain ones, as it does in a context.
// - Each `for` asks to be unrolled, since compilers misjudge a loop whose tangents they have not yet dropped.
void RetypeForDuals(Text *text);
