// The machine's own compiler, which makes shared libraries of gathered sources.
#pragma once

#include "backends/jit/host/temporary.h"
#include "backends/jit/includes.h"

// A compiler, and what it is asked to do.
typedef struct {
  char        path[PATH_MAX];
  const char *options;            // The user's.
  bool        is_cxx;             // Otherwise the source is tried as C first.
  bool        refuses_variables;  // A source that uses variables gets no code.
  Digest      identity;           // Of all that shapes the code but the sources: the above, and the processor.
} Compiler;

// What comes of a compilation. It starts zeroed, and each text may record a failed allocation.
typedef struct {
  Text code;     // The library's bytes. Empty after a failure, or if variables were refused.
  Text headers;  // The paths of the files that the compiler found by itself, each with its terminator.
  Text failure;  // Quotes the compiler.
} Product;

// False if the compiler that the QFunction's Ceed names does not exist.
bool CompilerFind(CeedQFunction qf, Compiler *compiler);

void CompilerRun(const Compiler *compiler, const TemporaryFolder *folder, const Sources *sources, Product *product);

void ProductFree(Product *product);
