// A context's settings for run-time compilation, and the search for QFunction sources.
#pragma once

#include "core/backend.h"

// Reads the environment's choice of compiler, and adds the library's own headers as the first source root.
int JitSettingsCreate(Ceed ceed);

// Raises an error if a list of roots or defines is on loan.
int JitSettingsCheckRelease(Ceed ceed);

void JitSettingsClear(Ceed ceed);
