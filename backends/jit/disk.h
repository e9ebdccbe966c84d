// Writes sources and code to disk, for a compiler, the loader or a reader.
#pragma once

#include "backends/jit/includes.h"

// These return false if a file cannot be written.
bool WriteFileIn(const char *folder, const char *name, const void *data, size_t size);

// The headers go beside the main text, which a compiler can then take as it is.
bool WriteSources(const char *folder, const char *main_name, const Sources *sources);

// The folder that SUMAC_DUMP_DIR names, made if need be, or NULL.
const char *DumpFolder(void);

// Raises an error unless `is_written`.
int CheckDump(Ceed ceed, const char *folder, bool is_written);
