// The parts of a context, which CeedInit sets up and the last CeedDestroy frees.
#pragma once

#include "core/backend.h"

// Reads `path[:query]`. A failure raises nothing: it returns the code and explains in `reason`. `*resource` is NULL
// if the path matches no resource of this build.
int ResourceParse(const char *request, const Resource **resource, Settings *settings, Text *reason);

// Lists this build's resources on stderr.
void ResourcePrintHelp(void);

void ForgetError(Ceed ceed);

int  JitSettingsCreate(Ceed ceed);
int  JitSettingsCheckRelease(Ceed ceed);
void JitSettingsClear(Ceed ceed);

void WorkVectorsClear(Ceed ceed);
