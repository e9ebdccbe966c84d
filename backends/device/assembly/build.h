// Builds a kernel that probes the QFunction, or that reads the assembled one.
#pragma once

#include "backends/device/runtime/signature.h"

typedef struct {
  const char *name;
  Grid        grid;
  int         blocks_per_sm;
  Text        preamble, body;  // The QFunction and the kernel's head go between them.
} AssemblySource;

// Builds the kernel, or says in `objection` why it cannot be built or run. The preamble becomes the whole source.
int AssemblyBuild(const Problem *problem, const Signature *signature, AssemblySource *source, Kernel **kernel,
                  Text *objection);

void AssemblySourceFree(AssemblySource *source);
