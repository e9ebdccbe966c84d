// Hands headers to an OpenCL compiler as files. Only clCompileProgram takes them in memory, and it needs a separate
// link, which is not the path that implementations cache and report on.
#pragma once

#include <limits.h>

#include "backends/device/runtime/driver.h"

// Starts zeroed.
typedef struct {
  char path[PATH_MAX];
  // Names the headers by their paths. A folder among the build's options would be part of the key of PoCL's cache.
  Text source;
} HeaderFolder;

// Writes the headers to a new private folder, which needs HeaderFolderRemove after a failure too.
bool HeaderFolderCreate(Device *device, const Compilation *compilation, HeaderFolder *folder);
void HeaderFolderRemove(const Compilation *compilation, HeaderFolder *folder);
