// The search for QFunction source files.
#pragma once

#include "core/error.h"

bool IsReadableFile(const char *path);

// Gives, for the caller to free, the path of `file` under the first source root that has it, followed by `suffix`.
int FindUnderSourceRoots(Ceed ceed, const char *file, const char *suffix, char **path);

// Gives, for the caller to free, `file` itself if it is readable, and otherwise its path under a source root.
int FindSourceFile(Ceed ceed, const char *file, char **path);

// Whether FindSourceFile would succeed.
int SourceFileExists(Ceed ceed, const char *file, bool *exists);
