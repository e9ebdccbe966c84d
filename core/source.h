// The search for QFunction source files.
#pragma once

#include "core/error.h"

bool IsReadableFile(const char *path);

// Gives, for the caller to free, the path of `file` under the first source root that has it, followed by `suffix`.
int FindUnderSourceRoots(Ceed ceed, const char *file, const char *suffix, char **path);

// The same, after trying `file` as it is.
int FindSourceFile(Ceed ceed, const char *file, char **path);
