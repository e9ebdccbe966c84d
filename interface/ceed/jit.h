// A context's settings for run-time compilation, and the search for QFunction sources.
#pragma once

#include "core/backend.h"

int JitSettingsCreate(Ceed ceed);

int JitSettingsCheckRelease(Ceed ceed);

void JitSettingsClear(Ceed ceed);
