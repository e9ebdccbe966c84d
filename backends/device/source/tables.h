// One-dimensional matrices as the literal tables that jit-source/common/contract.h multiplies by.
#pragma once

#include "core/math/line_matrix.h"
#include "core/text.h"

// Appends a table at file scope, and a macro `<name><number>` that initialises a kernel's LineMatrix with it. The form
// is the cheapest that the numbers allow; a matrix with two columns and more rows is plain. An empty matrix has no
// table.
void EmitLineMatrix(Text *source, LineMatrix m, const char *name, int number);

// The same, for a kernel that reads single entries.
void EmitPlainLineMatrix(Text *source, LineMatrix m, const char *name, int number);

// The same as the first, in a JIT_BANK_TABLE.
void EmitBankLineMatrix(Text *source, LineMatrix m, const char *name, int number);
