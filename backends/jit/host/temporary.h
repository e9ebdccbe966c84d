// A temporary folder that no other user can write to, in which code is compiled and from which it is loaded.
#pragma once

#include <limits.h>

#include "core/text.h"

typedef struct {
  char path[PATH_MAX - NAME_MAX - 1];  // Empty until the folder is made.
} TemporaryFolder;

// False if there is no place for one.
bool TemporaryFolderCreate(TemporaryFolder *folder);

// Removes the folder, if it was made, with its files.
void TemporaryFolderRemove(TemporaryFolder *folder);

// These two take the name of a file in the folder. This one returns `path`.
char *TemporaryPathOf(const TemporaryFolder *folder, const char *name, char path[PATH_MAX]);

// Appends the file's bytes, which may include nulls, and removes the file. False if it cannot be read.
bool TemporaryTake(const TemporaryFolder *folder, const char *name, Text *bytes);
