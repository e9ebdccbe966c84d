// The profile as a table for people, with what they can mend.
#pragma once

#include "core/profile/event.h"

// `seconds` have passed since the profile began.
void AppendTable(const Profile *profile, double seconds, Text *table);
