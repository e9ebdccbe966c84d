// The architectures that can be planned and compiled for without the hardware.
#pragma once

#include "backends/device/runtime/launch.h"

// The limits of a typical card of an architecture, or NULL if it is unknown. Features after a colon are ignored.
const DeviceLimits *TargetLimits(const char *target);

// The limits of an AMD architecture or, if it is unknown, the limits of its nearest known relative.
const DeviceLimits *NearestAmdLimits(const char *architecture);

// Appends the names of the known architectures that start with `prefix`.
void AppendTargets(Text *text, const char *prefix);
