// Resource strings, and the list of the names that they may match.
#pragma once

#include "core/backend.h"

// Reads `path[:query]`. A failure raises nothing: it returns the code and explains in `reason`. `*resource` is NULL
// if the path matches no resource of this build.
int ResourceParse(const char *request, const Resource **resource, Settings *settings, Text *reason);

// Lists this build's resources on stderr.
void ResourcePrintHelp(void);
