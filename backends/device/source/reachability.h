// Finds the declarations and macros that the QFunction cannot reach, so that what they hold does not keep it from a
// device. A file often has other QFunctions, and helpers that only the host calls.
#pragma once

#include "backends/device/source/outline.h"

// Sets `is_unreachable` in their items. What the outline cannot see through counts as reachable.
void MarkUnreachable(Outline *outline);
