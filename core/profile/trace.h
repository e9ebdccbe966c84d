// The profile as a file in Chrome's trace format, which Perfetto opens.
#pragma once

#include "core/profile/event.h"

// Appends a line to `outcome` that names the file, or says why there is none.
void WriteTrace(const Profile *profile, Text *outcome);
