// The machine's own compiler, which makes shared libraries of gathered sources.
#pragma once

#include "backends/jit/host/temporary.h"
#include "backends/jit/includes.h"

typedef struct {
  char        path[PATH_MAX];
  const char *options;
  Digest identity;  // Of all that shapes the code besides the sources: the compiler, its options and the processor.
} Compiler;

// Appends to `objection` if there is no compiler.
void CompilerFind(Ceed ceed, Compiler *compiler, Text *objection);

// Compiles the sources in `folder`, as C, unless `is_cxx`, and failing that as C++. Gives the library's bytes in
// `code`, or else the reason in `objection`. Both start empty, and may record a failed allocation.
void CompilerRun(const Compiler *compiler, const TemporaryFolder *folder, const Sources *sources, bool is_cxx,
                 Text *code, Text *objection);
