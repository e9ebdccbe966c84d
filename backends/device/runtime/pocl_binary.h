// With its own cache off, PoCL unpacks a binary into a scratch folder that the binary names, and removes that folder
// with the program. Processes that load one binary would remove each other's files, and abort.
#pragma once

#include <stddef.h>

// Gives such a binary a scratch folder of its own. Any other code is left as it is.
void RenamePoclScratchFolder(char *code, size_t size);
